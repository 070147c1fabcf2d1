// What happens to a node that does not get through: another attempt, a person, or a skip.
import { type Feedback, isSettled, type Node } from '../run/state';
import type { Decision } from './decision';

export function failAttempt(decision: Decision, node: Node, feedback: Feedback): void {
  const { id: nodeId, attempt } = node;
  decision.emit({ type: 'attempt.failed', nodeId, attempt, feedback });

  // Asking again would only press the executor to fake what it has said cannot be done.
  if (feedback.cause === 'blocked') {
    stick(decision, nodeId, `Its executor says that it cannot be done: ${feedback.text}`);
  } else if (attempt >= node.lastAttempt) {
    stick(decision, nodeId, `Attempt ${attempt} was its last, and failed. ${feedback.text}`);
  } else {
    decision.emit({ type: 'attempt.started', nodeId, attempt: attempt + 1 });
  }
}

export function stick(decision: Decision, nodeId: string, reason: string): void {
  decision.emit({ type: 'node.stuck', nodeId, reason });
  decision.raise({ kind: 'stuck', nodeId, message: reason });
}

export function retry(decision: Decision, nodeId: string, note: string | null): void {
  decision.emit({ type: 'node.retried', nodeId, note });
  const { attemptState, attempt } = decision.node(nodeId);
  if (attemptState === 'failed') {
    decision.emit({ type: 'attempt.started', nodeId, attempt: attempt + 1 });
  }
}

/** Leaves out a node and everything below it, finished or not. */
export function skip(decision: Decision, nodeId: string, reason: string): void {
  const node = decision.node(nodeId);
  if (node.phase === 'skipped') return;
  if (!isSettled(node)) {
    decision.abortSteps((step) => step.nodeId === nodeId);
    decision.closeAttention((item) => item.nodeId === nodeId && item.kind === 'stuck');
  }
  decision.emit({ type: 'node.skipped', nodeId, reason });
  for (const child of node.children)
    skip(decision, child, `It is part of ${nodeId}, which was skipped.`);
}
