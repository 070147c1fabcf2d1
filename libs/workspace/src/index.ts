export * from './awake-timer';
export * from './git';
export * from './hindrance';
export { useLauncher } from './launch/launcher';
export { isWithin } from './real-paths';
export * from './sandbox';
export * from './setup';
export * from './tools';
export type * from './types';
