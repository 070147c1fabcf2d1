export { Agent } from './agent';
export type { Entry, Fact } from './conversation/facts';
export type * from './types';
