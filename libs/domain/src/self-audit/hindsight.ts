import type { EventBody } from '../run/events';
import { ROOT } from '../run/state';
import type { Call, Grading } from './call';

/** What an event shows of a call that work went ahead on, if anything. */
export function hindsightOn(call: Call, event: EventBody): Grading | null {
  if (!call.isFollowed || call.stake === 'none') return null;
  if (call.hindsight?.grade === 'contradicted') return null;

  const reason = setbackTo(call, event);
  if (reason) return { grade: 'contradicted', reason };
  return event.type === 'run.succeeded' && !call.hindsight
    ? { grade: 'validated', reason: 'It held to delivery.' }
    : null;
}

function setbackTo({ stake, nodeId, question, hindsight }: Call, event: EventBody): string | null {
  const isItsWork = stake === 'node' && 'nodeId' in event && event.nodeId === nodeId;
  switch (event.type) {
    case 'node.invalidated':
    case 'node.removed':
    case 'node.skipped':
      return isItsWork ? 'The work built on it was thrown away.' : null;
    case 'attempt.failed':
      return isItsWork && event.feedback.cause === 'wrong-approach'
        ? 'The work built on it took the wrong approach, and was thrown away.'
        : null;
    case 'node.edited':
      return stake === 'goal' && event.nodeId === ROOT && event.field === 'brief'
        ? 'A person rewrote the goal that was built on it.'
        : null;
    case 'attention.raised':
      return event.nodeId === nodeId && event.attention.message === question
        ? 'It did not settle the matter, which came up again.'
        : null;
    case 'run.failed':
    case 'run.cancelled':
      return hindsight ? null : 'The run ended without delivering the work built on it.';
    default:
      return null;
  }
}
