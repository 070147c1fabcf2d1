// When a node's result is thrown away, code reopens whatever was built or judged on it. Whether a
// dependent's *task* still makes sense is for its planner: see doubts.ts.
import { isAbout } from '../run/attention';
import type { Ending, Node } from '../run/node';
import { childNodes, followersOf, lineageOf, waitsFor } from '../run/tree';
import { isOnTree } from '../step/step';
import type { Decision } from './decision';
import { withdraw, withdrawAbout } from './doubts';

/** Ends a node's version, and begins the next. Its children stay until a fresh plan says otherwise. */
export function invalidate(decision: Decision, nodeId: string, ending: Ending): void {
  const node = decision.node(nodeId);
  decision.stopNode(nodeId);
  withdrawAbout(decision, node);
  decision.emit({ type: 'node.invalidated', nodeId, version: node.version, ending });
  reviveChildren(decision, node);
  disturb(decision, nodeId);
}

export function remove(decision: Decision, nodeId: string, ending: Ending): void {
  const drop = (node: Node): void => {
    for (const child of childNodes(decision.run, node)) drop(child);
    decision.stopNode(node.id);
    decision.emit({ type: 'node.removed', nodeId: node.id, version: node.version, ending });
  };
  disturb(decision, nodeId);
  withdrawAbout(decision, decision.node(nodeId));
  drop(decision.node(nodeId));
}

/** This node's result is about to change: all above it is gated again, and all after it is rebased. */
export function disturb(decision: Decision, nodeId: string): void {
  for (const node of lineageOf(decision.run, decision.node(nodeId))) {
    if (node.id !== nodeId) reopen(decision, node, 'below');
    rebaseFollowers(decision, node);
  }
}

/** For a node that nothing is built on yet, though rebased chunks above it may have been judged. */
export function reopenLeads(decision: Decision, nodeId: string): void {
  const [, ...leads] = lineageOf(decision.run, decision.node(nodeId));
  for (const lead of leads) if (lead.phase !== 'skipped') reopen(decision, lead, 'below');
}

export function rebaseFollowers(decision: Decision, node: Node): void {
  for (const { id } of followersOf(decision.run, node, waitsFor)) rebase(decision, id);
}

/** The tree that this node starts from has changed. */
export function rebase(decision: Decision, nodeId: string): void {
  const node = decision.node(nodeId);
  if (node.skippedByPerson) return;
  reopen(decision, node, 'upstream');
  for (const child of node.children) rebase(decision, child);
}

export function reopen(decision: Decision, node: Node, cause: 'below' | 'upstream'): void {
  const { id: nodeId } = node;
  // A rebased chunk still holds what was said of, and done to, the work below it.
  const holdsVerdicts =
    cause === 'below' && (node.work !== null || Object.keys(node.passed).length > 0);
  if (!node.isStarted && !holdsVerdicts && node.phase !== 'skipped') return;

  decision.abortSteps((step) => step.nodeId === nodeId && isOnTree(step.kind));
  decision.closeAttention(
    (item) =>
      item.nodeId === nodeId &&
      (item.kind === 'stuck' || item.kind === 'approval' || isAbout(item, 'question')),
  );
  withdraw(decision, nodeId, (doubt) => doubt.cause === 'gate');
  withdrawAbout(decision, node, (doubt) => doubt.cause === 'attempts');
  decision.emit({ type: 'node.reopened', nodeId, cause });

  if (decision.node(nodeId).attemptState === 'failed') {
    decision.emit({ type: 'attempt.started', nodeId, attempt: node.attempt + 1 });
  }
  if (cause === 'below') reviveChildren(decision, node);
}

// Those that still lack a dependency are skipped again by the scheduler.
function reviveChildren(decision: Decision, before: Node): void {
  if (before.phase !== 'skipped') return;
  for (const { id, phase } of childNodes(decision.run, before)) {
    if (phase === 'skipped') rebase(decision, id);
  }
}
