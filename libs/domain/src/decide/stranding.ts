import { isNews, type Wait } from '../fleet/waits';
import type { Decision } from './decision';

/** Records why no worker may take a step: once for each reason, however many gateways say so. */
export function strand(decision: Decision, wait: Wait): undefined {
  const { stepId, reason } = wait;
  const step = decision.run.steps.get(stepId);
  if (step && isNews(wait, step)) {
    decision.emit({ type: 'step.stranded', nodeId: step.nodeId, stepId, reason });
  }
  return undefined;
}
