export * from './git';
export * from './sandbox';
export * from './tools';
export type * from './types';
