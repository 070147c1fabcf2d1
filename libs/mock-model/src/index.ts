export type { Reply, ReplyBlock } from './reply';
export { loadScenario, parseScenario, ScenarioError } from './scenario/load';
export type {
  Scenario,
  ScenarioAttempt,
  ScenarioFault,
  ScenarioNode,
  ScenarioQuestion,
  ScenarioRisk,
} from './scenario/schema';
export { startMockModel } from './server/start';
export type { Caller, MockCall, MockModel, MockModelOptions, MockRequest } from './types';
