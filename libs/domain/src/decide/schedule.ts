// After every input the tree is walked once: what has finished is settled, and what can start is
// opened. Nothing here remembers why a step is missing, so one that was stopped, aborted or lost
// simply comes back, and a run cannot stall.
import { asLeaf } from '../plan/children';
import { resultOf, waitsFor } from '../run/assembly';
import { isSettled, type Node, ROOT, type Run } from '../run/state';
import { taskFor } from '../step/briefing';
import type { Step, StepKind } from '../step/step';
import type { Decision } from './decision';
import { skip } from './stuck';

/** Open steps of one kind in one run, unless `maxConcurrency` is higher. It keeps runs fair. */
const STEPS_OF_A_KIND = 16;

type Want = Pick<Step, 'kind' | 'nodeId' | 'tier' | 'risk'>;

export function advance(decision: Decision): void {
  const wants: Want[] = [];
  visit(decision, decision.node(ROOT), true, wants);

  const root = decision.node(ROOT);
  if (root.phase === 'skipped') {
    decision.end({ type: 'run.failed', reason: `Nothing landed. ${root.reason}` });
  } else if (!decision.run.pause) {
    open(decision, wants);
  }
}

/** `free` says that the dependencies and probes of this node and of all its ancestors are in. */
function visit(decision: Decision, node: Node, free: boolean, wants: Want[]): void {
  if (node.phase !== 'active') return;
  const { run } = decision;
  const { roles } = run.ladder;
  const { id: nodeId } = node;
  const want = (kind: StepKind, tier: string | null): void =>
    void wants.push({ kind, nodeId, tier });

  if (!run.goal) return want('refine', roles.refine);

  if (node.kind === 'leaf') {
    if (node.preview === undefined && !run.previewsSkipped) return want('preview', roles.preview);
  } else if (node.plan) {
    const probes = probesOf(run, node);
    if (!visitChildren(decision, node, free && probes.length === 0, wants)) {
      return void wants.push(...probes);
    }
    const reason = nothingToGate(decision, node);
    if (reason) return skip(decision, nodeId, reason);
  } else if (run.nodes.size < run.options.maxNodes || isBusy(run, node)) {
    return want('plan', node.tier);
  } else {
    decision.emit({ type: 'node.narrowed', nodeId, ...asLeaf(run.ladder) });
    return visit(decision, decision.node(nodeId), free, wants);
  }

  if (!free) return;
  if (node.attemptState === 'to-execute') {
    return want('exec', node.kind === 'leaf' ? node.tier : roles.execute);
  }
  // Checks go first, so that no review is paid for on failing work.
  if (node.checks.length > 0 && !node.passed.check) return want('check', null);
  if (node.reviewTier !== null && !node.passed.review) return want('review', node.reviewTier);
  if (nodeId === ROOT) return want('deliver', null);
  decision.emit({ type: 'node.done', nodeId });
}

/** Tells whether every child has settled. Children are in dependency order, so one pass will do. */
function visitChildren(decision: Decision, parent: Node, free: boolean, wants: Want[]): boolean {
  // A skipped child clears only once its own upstream has, as those that follow it build on that.
  const cleared = new Set<string>();
  for (const id of parent.children) {
    const child = decision.node(id);
    const ready = waitsFor(child).every((upstream) => cleared.has(upstream));
    const missing = child.dependsOn.find((other) => decision.node(other).phase === 'skipped');

    if (missing) skip(decision, id, `It depends on ${missing}, which was skipped.`);
    else visit(decision, child, free && ready, wants);
    if (ready && isSettled(decision.node(id))) cleared.add(id);
  }
  return cleared.size === parent.children.length;
}

function isBusy(run: Run, node: Node): boolean {
  return [...run.steps.values()].some((step) => step.nodeId === node.id);
}

function nothingToGate(decision: Decision, node: Node): string | null {
  if (node.children.every((id) => decision.node(id).phase === 'skipped')) {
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

function open(decision: Decision, wants: Want[]): void {
  const { run } = decision;
  const { maxConcurrency } = run.options;
  const slotOf = ({ nodeId, kind, risk }: Want): string => `${kind} ${nodeId} ${risk}`;
  const taken = new Set([...run.steps.values()].map(slotOf));
  const counts: Partial<Record<StepKind, number>> = {};
  for (const { kind } of run.steps.values()) counts[kind] = (counts[kind] ?? 0) + 1;

  for (const want of wants) {
    const { kind, nodeId } = want;
    const count = counts[kind] ?? 0;
    const most = kind === 'exec' ? maxConcurrency : Math.max(maxConcurrency, STEPS_OF_A_KIND);
    if (count >= most || taken.has(slotOf(want))) continue;

    counts[kind] = count + 1;
    const { version, attempt } = decision.node(nodeId);
    const step: Step = { id: `${run.id}-${decision.nextSeq}`, ...want, version, attempt };
    decision.emit({ type: 'step.opened', nodeId, step });
    decision.tasks.push(taskFor(run, step));
  }
}
