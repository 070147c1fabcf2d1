// The facts that the scorers need, gathered as events are folded.
import type { EventBody, NodeEventBody } from '../run/events';
import { type Feedback, isGateFailure, type Node } from '../run/node';
import type { Run } from '../run/state';
import { leadOf } from '../run/tree';
import type { Penalty } from './scoring';

export function penaltiesAfter(counts: Run['penalties'], event: EventBody): Run['penalties'] {
  if (counts === null) {
    const startsExecution =
      event.type === 'step.opened' && ['seams', 'exec'].includes(event.step.kind);
    return startsExecution ? { invalidation: 0, retry: 0, gateFailure: 0, replanRequest: 0 } : null;
  }
  const penalty = penaltyFor(event);
  return penalty ? { ...counts, [penalty]: counts[penalty] + 1 } : counts;
}

function penaltyFor(event: EventBody): Penalty | null {
  switch (event.type) {
    case 'node.invalidated':
      return 'invalidation';
    case 'attempt.started':
      return 'retry';
    case 'attempt.failed':
      return isGateFailure(event.feedback) ? 'gateFailure' : null;
    case 'replan.decided':
      return 'replanRequest';
    default:
      return null;
  }
}

/** The planner whose plan this failure shows to have broken, if any. */
export function blameFor(run: Run, node: Node, feedback: Feedback): Node | null {
  if (node.isReopened || node.origin?.forPerson || node.origin?.by === 'code') return null;
  if (node.kind !== 'leaf') return isGateFailure(feedback) ? node : null;
  const isFinal = feedback.cause === 'blocked' || node.attempt >= node.lastAttempt;
  return isFinal || feedback.cause === 'wrong-approach' ? leadOf(run, node) : null;
}

/** A finding has changed the plan only once the planner has acted on it. */
export function probedAfter(
  { probed, doubts }: Node,
  event: NodeEventBody & { type: 'node.probed' | 'replan.decided' },
): Node['probed'] {
  if (event.type === 'replan.decided') {
    const isForFinding = doubts.some(({ cause }) => cause === 'finding');
    return isForFinding && event.decision === 'invalidated' ? 'changes' : probed;
  }
  if (probed === 'changes' || probed === 'confirms') return probed;
  return event.finding === null || event.finding.impact === 'none' ? 'none' : 'confirms';
}
