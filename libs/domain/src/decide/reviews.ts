// A review is the audit's findings and each reviewer's verdict together. Code draws the conclusion.
import { describeFinding, isBlocking } from '../audit';
import { gatesOf } from '../run/gates';
import { approves, type Feedback, type Node, tierOf, type Verdict } from '../run/node';
import type { Run } from '../run/state';
import { listSome } from '../text';
import type { Decision } from './decision';
import { failAttempt } from './stuck';

/** Those who have yet to answer. The first holds the lead's context; the plan added the others. */
export function awaitedReviewers(run: Run, node: Node): number[] {
  const count = 1 + gatesOf(run, node).reviewers.length;
  return Array.from({ length: count }, (_, index) => index).filter(
    (index) => !node.verdicts[index],
  );
}

export function takeVerdict(
  decision: Decision,
  nodeId: string,
  reviewer: number,
  verdict: Verdict,
): void {
  decision.emit({ type: 'node.reviewed', nodeId, reviewer, verdict });
  const node = decision.node(nodeId);
  const { 0: main, ...others } = node.verdicts;
  // All are heard out, so that the executor gets everything at once.
  if (!main || awaitedReviewers(decision.run, node).length > 0) return undefined;

  const { review, fix, commit, stepId } = main;
  if (fix) decision.emit({ type: 'node.fixed', nodeId, change: fix.change, note: review.feedback });

  const faults = [...faultsIn(main), ...Object.values(others).flatMap(objectionsIn)];
  const [[cause] = []] = faults;
  if (!cause) {
    return decision.emit({
      type: 'gate.passed',
      nodeId,
      gate: 'review',
      commit,
      stepId,
      note: review.feedback,
    });
  }
  if (cause === 'wrong-approach' && node.kind === 'leaf') {
    const { tiers } = decision.run.ladder;
    const stronger = review.beyondTier ? tiers[tiers.indexOf(tierOf(node)) - 1] : undefined;
    const brief = review.brief ?? node.rebrief?.brief ?? null;
    decision.emit({ type: 'node.rebriefed', nodeId, brief, tier: stronger ?? tierOf(node) });
  }
  const text = faults.map(([, each]) => each).join('\n\n');
  return failAttempt(decision, nodeId, { cause, text, stepId });
}

type Fault = [Feedback['cause'], string];

function faultsIn(verdict: Verdict): Fault[] {
  const { review, fix, findings } = verdict;
  const waived = new Set(review.waivers.map(({ id }) => id));
  const standing = findings.filter((finding) => isBlocking(finding) && !waived.has(finding.id));
  const faults = objectionsIn(verdict);

  if (fix && fix.outside.length > 0) {
    faults.push([
      'boundary',
      `The reviewer's own fix changed paths that the task does not own, and that part was undone: ` +
        `${listSome(fix.outside, 20)}. It said: ${review.feedback}`,
    ]);
  }
  if (standing.length > 0) {
    const lines = standing.map((finding) => `- ${describeFinding(finding)}`).join('\n');
    faults.push([
      'audit',
      `The audit found weakened tests or suppressions, which the reviewer did not waive:\n${lines}`,
    ]);
  }
  return faults;
}

function objectionsIn(given: Verdict): Fault[] {
  if (approves(given)) return [];
  const { verdict, feedback } = given.review;
  return [[verdict === 'wrong-approach' ? verdict : 'review', feedback]];
}
