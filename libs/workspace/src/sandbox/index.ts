export { Sandbox, type RunOptions, type SandboxOptions } from './sandbox';
export * from './hindrance';
