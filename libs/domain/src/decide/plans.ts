// Taking a plan: a node's first, or one that replaces another.
import { checkPlan, checkReplan } from '../plan/check-plan';
import { childrenOf, gatesFor, isSameTask, planBounds } from '../plan/children';
import type { Plan, Replan } from '../plan/schema';
import { type Ending, keyOf, type Node, type NodeSpec } from '../run/node';
import { ROOT } from '../run/state';
import { childNodes, waitsFor } from '../run/tree';
import type { Step } from '../step/step';
import { clip } from '../text';
import { invalidate, rebase, rebaseFollowers, remove } from './cascade';
import type { Decision } from './decision';
import { doubt, doubtDependents, withdraw } from './doubts';
import { giveUp } from './setbacks';

export function takePlan(decision: Decision, step: Step, plan: Plan): void {
  const { run } = decision;
  const node = decision.node(step.nodeId);
  const bounds = planBounds(run, node);
  const [problem] = checkPlan(plan, { ...bounds, maxChildren: Infinity });
  if (problem) return giveUp(decision, step, problem);
  // Other plans took the room meanwhile. The step is opened again, with the room that is left.
  if (checkPlan(plan, bounds).length > 0) return undefined;

  withdraw(decision, node.id, ({ seq }) => seq < step.seq);
  const summary = (node.origin?.by === 'person' && node.pinned.plan) || plan.summary;
  return adopt(decision, node.id, respecting(decision, node, { ...plan, summary }));
}

export function takeReplan(decision: Decision, step: Step, replan: Replan): void {
  const { nodeId } = step;
  const node = decision.node(nodeId);
  const bounds = planBounds(decision.run, node);
  const [problem] = checkReplan(replan, { ...bounds, maxChildren: Infinity });
  if (problem) return giveUp(decision, step, problem);
  if (checkReplan(replan, bounds).length > 0) return undefined;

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
    const guarded = withApprovals(decision, node, plan);
    return adopt(decision, nodeId, respecting(decision, node, guarded), redo);
  }
  for (const key of new Set(redo)) {
    invalidate(decision, `${nodeId}/${key}`, { by: 'lead', reason, forPerson });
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
  };

  const keptChunks: string[] = [];
  const moved: string[] = [];
  for (const child of before) {
    const spec = specs.get(child.id);
    if (spec?.kind !== child.kind) {
      remove(decision, child.id, ending);
      continue;
    }
    if (!isSameTask(child, spec) || redo.includes(keyOf(child.id)))
      invalidate(decision, child.id, ending);
    else if (child.kind === 'chunk') keptChunks.push(child.id);
    if (hasMoved(child, spec)) moved.push(child.id);
  }

  const { summary, risks, criteria } = plan;
  if (criteria?.length && nodeId === ROOT && node.pinned.brief) {
    decision.emit({ type: 'criteria.changed', criteria });
  }
  decision.emit({
    type: 'node.planned',
    nodeId,
    plan: { summary, risks, gates: gatesFor(run, plan) },
    children,
  });

  for (const id of moved) {
    rebase(decision, id);
    rebaseFollowers(decision, decision.node(id));
  }
  for (const id of keptChunks.filter((kept) => decision.node(kept).phase !== 'skipped')) {
    doubt(decision, id, { cause: 'lead', text: ending.reason, forPerson: ending.forPerson });
  }
  // A lead that changed this node has already decided for those that depend on it.
  if (origin && origin.by !== 'lead') doubtDependents(decision, decision.node(nodeId), origin);
}

/** The plan, with each brief that a person wrote put back. */
function respecting({ run }: Decision, lead: Node, plan: Plan): Plan {
  const children = plan.children.map((child) => {
    const present = run.nodes.get(`${lead.id}/${child.key}`);
    return present?.pinned.brief ? { ...child, brief: present.brief } : child;
  });
  return { ...plan, children };
}

/** The plan, with each approval that it left out put back, or a refusal could be planned away. */
function withApprovals({ run }: Decision, lead: Node, plan: Plan): Plan {
  const children = plan.children.map((child) =>
    run.nodes.get(`${lead.id}/${child.key}`)?.gates.approval ? { ...child, approval: true } : child,
  );
  return { ...plan, children, approval: plan.approval || Boolean(lead.plan?.gates.approval) };
}

function hasMoved(before: NodeSpec, after: NodeSpec): boolean {
  return waitsFor(before).sort().join() !== waitsFor(after).sort().join();
}
