export { Agent } from './agent';
export type { Entry, Fact } from './conversation/facts';
export { countTurns, pageOfTurns } from './conversation/turns';
export { askAccess } from './model/access';
export type * from './types';
