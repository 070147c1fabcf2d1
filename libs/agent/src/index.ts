export { Agent } from './agent';
export { countTurns, pageOfTurns } from './conversation/turns';
export { type Access, askAccess } from './model/access';
export { Allowance } from './trial/allowance';
export { trial, type TrialJob, type TrialResult } from './trial/trial';
export type * from './types';
