export * from './access';
export * from './admission';
export * from './answer-schemas';
export * from './answers';
export * from './audit';
export * from './board';
export * from './config/config';
export * from './config/prices';
export type { Login, RepositoryAccess } from './config/repositories';
export { hostAndPort, type Mirrors } from './config/sandbox';
export {
  DEFAULT_USD,
  isWarnedOfDay,
  limitNanos,
  openingBudget,
  wakeAt,
  WARNING_SHARE,
} from './decide/budget';
export * from './decide/decide';
export * from './fleet';
export * from './github';
export { type Answered, checkForms, checkQuestions } from './goal/refinement';
export * from './money';
export * from './partial/export';
export * from './plan/check-plan';
export * from './plan/draft';
export { type Boundary, fenceOf, mayChange } from './plan/ownership';
export * from './plan/schema';
export { isSeams, publicId } from './plan/seams';
export type { BaselineFailure, Commands } from './project/baseline';
export * from './prune';
export * from './project/check-log';
export * from './project/file';
export * from './project/project';
export * from './project/secrets';
export * from './project/starter';
export { isOwnVariable } from './project/variables';
export type { Standards } from './question/decide-alone';
export * from './question/schema';
export * from './question/settled-text';
export * from './revision';
export { headOf } from './run/assembly';
export * from './run/attention';
export type { RunEvent } from './run/events';
export { evolve } from './run/evolve';
export * from './run/input';
export { type Lapse, LAPSE_MS } from './run/lapses';
export * from './run/node';
export * from './run/short-id';
export * from './run/state';
export * from './run/status';
export * from './run/tree';
export type { Scores } from './score/run-scores';
export * from './self-audit/call';
export { callsChangedBy } from './self-audit/evolve-calls';
export * from './self-audit/scores';
export * from './showcase';
export * from './station/stream';
export {
  conversationPrefixes,
  readConversationName,
  scoutConversation,
} from './step/conversations';
export * from './step/step';
export * from './step/task';
export * from './text';
export { problemsOf } from './text-schemas';
export * from './view/attention-counts';
export { caveatsOf } from './view/caveats';
export * from './view/node-work';
export * from './view/edit-reach';
export * from './view/gate-history';
export { widerHoldUp } from './view/hold-up';
export * from './view/node-detail';
export type { NodeView } from './view/node-view';
export * from './view/run-view';
export * from './view/transcript';
export * from './view/timeline';
export * from './view/dispatch';
export * from './webhook';
export * from './wire';
export * from './upload';
export { toolInputOf } from './json-schema';
