// Taking a plan: a node's first, or one that replaces another.
import { checkPlan, checkReplan, type PlanBounds } from '../plan/check-plan';
import { childrenOf, gatesFor, isSameTask, planBounds } from '../plan/children';
import type { Plan, Replan } from '../plan/schema';
import { isSeams } from '../plan/seams';
import { type Ending, keyOf, type NodeSpec } from '../run/node';
import { skipUndoneBy } from '../run/skips';
import { ROOT } from '../run/state';
import { childNodes, waitsFor } from '../run/tree';
import { staffingFor } from '../station/staffing';
import type { Step } from '../step/step';
import { clip } from '../text';
import { invalidate, rebase, rebaseFollowers, remove } from './cascade';
import type { Decision } from './decision';
import { doubt, doubtDependents, withdraw } from './doubts';
import { revokeClashingGrants } from './questions';
import { checksReplaced, withApprovals, withFailingChecks, withPinnedBriefs } from './safeguards';
import { giveUp } from './setbacks';
import { skip } from './stuck';

export function takePlan(decision: Decision, step: Step, plan: Plan): void {
  const { run } = decision;
  const node = decision.node(step.nodeId);
  if (!fits(decision, step, (bounds) => checkPlan(plan, bounds))) return undefined;

  withdraw(decision, node.id, ({ seq }) => seq < step.seq);
  const summary = node.origin?.summary ?? plan.summary;
  const pinned = withPinnedBriefs(run, node, { ...plan, summary });
  const isAskedFor = node.origin?.by === 'person';
  return adopt(decision, node.id, isAskedFor ? pinned : withApprovals(run, node, pinned));
}

export function takeReplan(decision: Decision, step: Step, replan: Replan): void {
  const { nodeId } = step;
  const node = decision.node(nodeId);
  if (!fits(decision, step, (bounds) => checkReplan(replan, bounds))) return undefined;

  const { plan, reason, redo } = replan;
  const doubts = node.doubts.filter(({ seq }) => seq < step.seq);
  const forPerson = doubts.length > 0 && doubts.every((each) => each.forPerson);
  // To be asked about a neighbour's change, and change nothing, uses up no round.
  const isOwn = doubts.some(({ cause }) => cause !== 'lead' && cause !== 'upstream');
  decision.emit({
    ...{ type: 'replan.decided', nodeId, decision: replan.decision, reason },
    doubts: doubts.map(({ seq }) => seq),
    isRound: !forPerson && (isOwn || plan !== undefined || redo.length > 0),
  });

  if (plan) {
    invalidate(decision, nodeId, { by: 'planner', reason, forPerson });
    const gated = withApprovals(decision.run, node, withFailingChecks(node, plan));
    const guarded = withPinnedBriefs(decision.run, node, gated);
    for (const command of checksReplaced(node, guarded)) {
      decision.emit({ type: 'check.replaced', nodeId, command });
    }
    return adopt(decision, nodeId, guarded, redo);
  }
  for (const id of new Set(redo.map((key) => `${nodeId}/${key}`))) {
    if (!decision.node(id).skippedByPerson)
      invalidate(decision, id, { by: 'lead', reason, forPerson });
  }
  return undefined;
}

/** Gives a node this plan. The children that it leaves unchanged keep their work. */
export function adopt(decision: Decision, nodeId: string, plan: Plan, redo: string[] = []): void {
  const { run } = decision;
  const node = decision.node(nodeId);
  const { origin } = node;
  const before = childNodes(run, node);
  const children = childrenOf(run, node, plan);
  const specs = new Map(children.map((spec) => [spec.id, spec]));
  const ending: Ending = {
    by: 'lead',
    reason: `Its lead made a new plan. ${clip(origin?.reason ?? '', 2000)}`,
    forPerson: origin?.forPerson ?? false,
    work: origin?.work,
  };

  const keptChunks: string[] = [];
  const moved: string[] = [];
  for (const child of before) {
    const spec = specs.get(child.id);
    if (spec?.kind !== child.kind) {
      remove(decision, child.id, ending);
      continue;
    }
    const isRedone = ending.work === 'rejected' || redo.includes(keyOf(child.id));
    // Only a person's own edit can undo their skip.
    const isHeld = child.skippedByPerson && origin?.by !== 'person';
    if ((isRedone || !isSameTask(child, spec)) && !isHeld) invalidate(decision, child.id, ending);
    else if (child.kind === 'chunk') keptChunks.push(child.id);
    if (hasMoved(child, spec)) moved.push(child.id);
  }

  const { summary, risks, criteria } = plan;
  // A planner may not lower its own bar: only a person's words can outdate the criteria.
  const followsWords = origin ? origin.hasWords : node.pinned.brief !== undefined;
  if (criteria?.length && nodeId === ROOT && followsWords) {
    decision.emit({ type: 'criteria.changed', criteria });
  }
  decision.emit({
    type: 'node.planned',
    nodeId,
    plan: { summary, risks, gates: gatesFor(run, plan) },
    children,
  });
  const tickets = children.filter(({ id }) => !isSeams(id));
  // A plan that keeps a station's leaves must not cost it its branch by saying nothing.
  const stream = plan.stream ?? (plan.keep.length > 0 ? node.stream : undefined);
  const staffing = staffingFor(tickets, stream, run.ladder.prices);
  if (staffing) decision.emit({ type: 'node.staffed', nodeId, staffing, stream });

  if (origin?.by !== 'person') holdSkips(decision, children, before);
  for (const id of moved) {
    rebase(decision, id);
    rebaseFollowers(decision, decision.node(id));
  }
  for (const id of keptChunks.filter((kept) => decision.node(kept).phase !== 'skipped')) {
    doubt(decision, id, { cause: 'lead', text: ending.reason, forPerson: ending.forPerson });
  }
  // A lead that changed this node has already decided for those that depend on it.
  if (origin && origin.by !== 'lead') doubtDependents(decision, decision.node(nodeId), origin);
  revokeClashingGrants(decision);
}

/** Skips the new and rewritten children that would do what a person has left out. */
function holdSkips(decision: Decision, children: NodeSpec[], before: NodeSpec[]): void {
  for (const child of children) {
    const undone = skipUndoneBy(decision.run, child);
    if (!undone) continue;
    const isKept = before.some(
      (old) => old.id === child.id && old.kind === child.kind && isSameTask(old, child),
    );
    if (!isKept) skip(decision, child.id, `A person skipped this work, as ${undone.nodeId}.`, true);
  }
}

/**
 * An answer that lacks only room lost it to other plans meanwhile, and its step is opened again with
 * the room that is left. Any other problem gives the step up.
 */
function fits(decision: Decision, step: Step, check: (bounds: PlanBounds) => string[]): boolean {
  const bounds = planBounds(decision.run, decision.node(step.nodeId));
  if (check(bounds).length === 0) return true;
  const [problem] = check({ ...bounds, maxChildren: Infinity });
  if (problem) giveUp(decision, step, problem);
  return false;
}

function hasMoved(before: NodeSpec, after: NodeSpec): boolean {
  return waitsFor(before).sort().join() !== waitsFor(after).sort().join();
}
