// What happens to a node that does not get through: another attempt, its planner, a person, or a skip.
import { type Feedback, isGateFailure, type Node } from '../run/node';
import { reopenLeads } from './cascade';
import type { Decision } from './decision';
import { doubt, withdrawAbout } from './doubts';

export function failAttempt(decision: Decision, nodeId: string, feedback: Feedback): void {
  decision.emit({
    type: 'attempt.failed',
    nodeId,
    attempt: decision.node(nodeId).attempt,
    feedback,
  });
  reopenLeads(decision, nodeId);
  const node = decision.node(nodeId);
  const { stepId } = feedback;

  if (node.kind !== 'leaf') {
    const text = `The assembled work failed a gate${node.work ? ', even after a repair' : ''}. ${feedback.text}`;
    if (isGateFailure(feedback)) doubt(decision, nodeId, { cause: 'gate', text, stepId });
  } else if (!mayTryAgain(node) && node.parentId !== null) {
    const text = `${nodeId} did not get through. ${whyItStopped(node)}`;
    doubt(decision, node.parentId, { cause: 'attempts', text, leaf: nodeId, stepId });
  }
}

/** For a node whose attempt has failed, once its planner has had its say. */
export function goOnFromFailure(decision: Decision, node: Node): void {
  const { id: nodeId, attempt } = node;
  if (mayTryAgain(node)) decision.emit({ type: 'attempt.started', nodeId, attempt: attempt + 1 });
  else stick(decision, nodeId, whyItStopped(node));
}

export function stick(decision: Decision, nodeId: string, reason: string): void {
  decision.closeAttention((item) => item.nodeId === nodeId && item.kind === 'stuck');
  decision.emit({ type: 'node.stuck', nodeId, reason });
  decision.raise({ kind: 'stuck', nodeId, message: reason });
}

export function retry(decision: Decision, nodeId: string, note: string | null): void {
  decision.emit({ type: 'node.retried', nodeId, note });
  const { attemptState, attempt, doubts } = decision.node(nodeId);
  if (attemptState === 'failed' && doubts.length === 0) {
    decision.emit({ type: 'attempt.started', nodeId, attempt: attempt + 1 });
  }
}

/** Leaves out a node and everything below it, finished or not. */
export function skip(decision: Decision, nodeId: string, reason: string, byPerson = false): void {
  const node = decision.node(nodeId);
  if (node.phase === 'skipped') return;
  decision.stopNode(nodeId);
  withdrawAbout(decision, node);
  reopenLeads(decision, nodeId);
  decision.emit({ type: 'node.skipped', nodeId, reason, byPerson });
  for (const child of node.children)
    skip(decision, child, `It is part of ${nodeId}, which was skipped.`);
}

// Asking again after "blocked" would only press the executor to fake what it has said cannot be done.
function mayTryAgain({ feedback, attempt, lastAttempt }: Node): boolean {
  return feedback?.cause !== 'blocked' && attempt < lastAttempt;
}

function whyItStopped({ feedback, attempt }: Node): string {
  return feedback?.cause === 'blocked'
    ? `Its executor says that it cannot be done: ${feedback.text}`
    : `Attempt ${attempt} was its last, and failed. ${feedback?.text}`;
}
