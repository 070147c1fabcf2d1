// What each node needs next. A node waits only for what it depends on: its lead's plan, its
// ancestors' probes, and the siblings that it or its ancestors follow.
import { isSeams } from '../plan/seams';
import { resultOf } from '../run/assembly';
import { isSettled, type Node } from '../run/node';
import { ROOT, type Run } from '../run/state';
import { waitsFor } from '../run/tree';
import { isBaselineClear } from './baseline';
import type { Decision } from './decision';
import { withdraw } from './doubts';
import type { Want } from './opening';
import { goOnFromFailure, skip, stick } from './stuck';
import { work } from './work';

/** Siblings often fail, or are edited, at nearly the same moment. */
const GATHER_MS = 1000;

interface Position {
  /** The dependencies and probes of this node and of all its ancestors are in. */
  isFree: boolean;
  /** A sibling that it depends on is being replanned, and decides first. */
  isBehindReplan: boolean;
}

export function walk(decision: Decision): Want[] {
  const wants: Want[] = [];
  const isFree = decision.run.planApproval !== 'awaited' && isBaselineClear(decision.run);
  visit(decision, ROOT, { isFree, isBehindReplan: false }, wants);
  // A skip further on may have removed the last reason for a replan.
  return wants.filter(({ kind, nodeId }) => kind !== 'replan' || isInDoubt(decision.node(nodeId)));
}

function visit(decision: Decision, nodeId: string, position: Position, wants: Want[]): void {
  const { run } = decision;
  let node = decision.node(nodeId);
  if (isSettled(node)) return;
  if (node.kind !== 'leaf' && !visitPlanner(decision, node, position, wants)) return;

  node = decision.node(nodeId);
  if (node.phase !== 'active') return;
  if (
    node.kind === 'leaf' &&
    !isSeams(nodeId) &&
    node.preview === undefined &&
    !run.previewsSkipped
  ) {
    wants.push({ kind: 'preview', nodeId, tier: run.ladder.roles.preview });
  } else if (position.isFree) {
    if (node.attemptState === 'failed') goOnFromFailure(decision, node);
    wants.push(...work(decision, decision.node(nodeId)));
  }
}

/** Tells whether its own work can begin: its plan stands, and every child has settled. */
function visitPlanner(decision: Decision, node: Node, position: Position, wants: Want[]): boolean {
  const { run } = decision;
  const { id: nodeId } = node;
  if (!node.isPlanned) {
    if (node.phase !== 'active') return false;
    const hasRoom = node.children.length > 0 || run.nodes.size < run.options.maxNodes;
    if (hasRoom || decision.isOpen('plan', nodeId)) {
      wants.push({ kind: 'plan', nodeId, tier: node.tier });
      return false;
    }
    withdraw(decision, nodeId, () => true);
    decision.emit({ type: 'node.narrowed', nodeId, tier: run.ladder.roles.execute });
    return true;
  }

  const probes = probesOf(run, node);
  wants.push(...probes);
  if (node.phase === 'active' && probes.length === 0 && !position.isBehindReplan) {
    wants.push(...reconsider(decision, node));
  }

  const { doubts } = decision.node(nodeId);
  if (doubts.some(({ leaf }) => leaf === null)) return false;
  const isFree = position.isFree && probes.length === 0;
  if (!visitChildren(decision, decision.node(nodeId), isFree, wants)) return false;
  if (probes.length > 0 || decision.node(nodeId).doubts.length > 0) return false;

  const reason = nothingToGate(decision, decision.node(nodeId));
  if (reason) skip(decision, nodeId, reason);
  return true;
}

/** Tells whether every child has settled. Children are in dependency order, so one pass will do. */
function visitChildren(decision: Decision, lead: Node, isFree: boolean, wants: Want[]): boolean {
  const held = new Set(lead.doubts.map(({ leaf }) => leaf));
  // A skipped child clears only once its own upstream has, as those that follow it build on that.
  const cleared = new Set<string>();
  const replanning = new Set<string>();

  for (const id of lead.children) {
    const { dependsOn, after } = decision.node(id);
    const isReady = waitsFor({ dependsOn, after }).every((upstream) => cleared.has(upstream));
    const isBehindReplan = dependsOn.some((upstream) => replanning.has(upstream));
    const missing = dependsOn.find((upstream) => decision.node(upstream).phase === 'skipped');

    if (missing) skip(decision, id, `It depends on ${missing}, which was skipped.`);
    else if (!held.has(id))
      visit(decision, id, { isFree: isFree && isReady, isBehindReplan }, wants);

    const child = decision.node(id);
    if (isReady && isSettled(child)) cleared.add(id);
    if (isBehindReplan || isReplanning(child)) replanning.add(id);
  }
  return cleared.size === lead.children.length;
}

function isInDoubt({ phase, doubts }: Node): boolean {
  return phase === 'active' && doubts.length > 0;
}

function isReplanning({ phase, plan, isPlanned, doubts }: Node): boolean {
  return (
    phase !== 'skipped' && plan !== null && (!isPlanned || doubts.some(({ leaf }) => leaf === null))
  );
}

function reconsider(decision: Decision, node: Node): Want[] {
  const { id: nodeId, doubts, rounds, tier } = node;
  if (doubts.length === 0) return [];
  const hasRound = rounds < node.lastRound || doubts.some(({ forPerson }) => forPerson);
  if (hasRound || decision.isOpen('replan', nodeId)) {
    if (doubts.every(({ leaf }) => leaf === null)) return [{ kind: 'replan', nodeId, tier }];
    const until = decision.now + GATHER_MS;
    const delay = { cause: 'gathering' as const, reason: 'about to replan', count: 0, until };
    return [{ kind: 'replan', nodeId, tier, delay }];
  }

  // A failure reaches a person by its own road. The other doubts have no other.
  withdraw(decision, nodeId, ({ cause }) => cause === 'attempts' || cause === 'gate');
  const [left] = decision.node(nodeId).doubts;
  if (left)
    stick(
      decision,
      nodeId,
      `Its plan is in doubt, and its ${rounds} rounds of replanning are spent. ${left.text}`,
    );
  return [];
}

function nothingToGate(decision: Decision, node: Node): string | null {
  if (node.children.every((id) => isSeams(id) || decision.node(id).phase === 'skipped')) {
    return 'All of its work was skipped.';
  }
  const isAssembledRoot = node.id === ROOT && node.attemptState === 'to-gate';
  return isAssembledRoot && resultOf(decision.run, node).length === 0
    ? 'No file was changed.'
    : null;
}

function probesOf({ ladder }: Run, node: Node): Want[] {
  return (node.plan?.risks ?? []).flatMap(({ probe }, risk): Want[] =>
    probe === null || risk in node.findings
      ? []
      : [{ kind: 'probe', nodeId: node.id, tier: ladder.roles[probe], risk }],
  );
}
