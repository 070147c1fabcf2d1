// Publishing comes after the run has succeeded, so nothing that GitHub does can cost it its branch.
import {
  isPullRequestCurrent,
  type PullRequestTarget,
  refusePullRequest,
} from '../github/pull-request';
import type { Refusal } from '../run/input';
import { ROOT } from '../run/state';
import type { Outcome } from '../step/step';
import type { Decision } from './decision';
import { open } from './opening';

export function askForPullRequest(
  decision: Decision,
  target: PullRequestTarget,
): Refusal | undefined {
  const refusal = refusePullRequest(decision.run);
  if (refusal) return refusal;
  if (!isPullRequestCurrent(decision.run))
    decision.emit({ type: 'pull-request.requested', target });
  return undefined;
}

export function pursuePullRequest(decision: Decision): void {
  const { end, pullRequest } = decision.run;
  const isWanted = pullRequest?.status === 'requested' || pullRequest?.status === 'opening';
  if (isWanted && end?.status === 'succeeded') {
    open(decision, [{ kind: 'publish', nodeId: ROOT, tier: null }]);
  }
}

export function takePublication(decision: Decision, outcome: Outcome): void {
  if (outcome.type === 'published') {
    decision.emit({ type: 'pull-request.opened', url: outcome.url, commit: outcome.commit });
  } else if ('reason' in outcome) {
    decision.emit({ type: 'pull-request.failed', reason: outcome.reason });
  }
}
