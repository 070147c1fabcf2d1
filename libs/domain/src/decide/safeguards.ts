// What a model's new plan may not undo: a person's words, or the gate that stood in its way.
import { normalisePath, overlaps } from '../plan/ownership';
import type { Plan, PlannedChild } from '../plan/schema';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { isWithin, subtreeOf } from '../run/tree';

/** The plan, with each brief that a person wrote put back. */
export function withPinnedBriefs(run: Run, lead: Node, plan: Plan): Plan {
  const children = plan.children.map((child) => {
    const present = run.nodes.get(`${lead.id}/${child.key}`);
    return present?.pinned.brief ? { ...child, brief: present.brief } : child;
  });
  return { ...plan, children };
}

/** The plan, with the approvals that it left out put back. */
export function withApprovals(run: Run, lead: Node, plan: Plan): Plan {
  // Ended versions count, or one plan could drop the work and the next bring it back.
  const gated = [...subtreeOf(run, lead), ...run.retired].filter(
    (node) => node.id !== lead.id && isWithin(node.id, lead.id) && needsApproval(node),
  );
  const children = plan.children.map((child) =>
    inheritsApproval(child, run.nodes.get(`${lead.id}/${child.key}`), gated)
      ? { ...child, approval: true }
      : child,
  );
  return { ...plan, children, approval: plan.approval || Boolean(lead.plan?.gates.approval) };
}

/** The plan, with the checks that failed if it has no others. */
export function withFailingChecks(lead: Node, plan: Plan): Plan {
  return plan.checks.length > 0 ? plan : { ...plan, checks: failingChecks(lead) };
}

/** A check can itself be wrong, so a planner may replace it, but never in silence. */
export function checksReplaced(lead: Node, plan: Plan): string[] {
  return failingChecks(lead).filter((check) => !plan.checks.includes(check));
}

/** An approval follows its paths, so that a new key does not shed it. */
function inheritsApproval(child: PlannedChild, namesake: Node | undefined, gated: Node[]): boolean {
  if (namesake?.gates.approval) return true;
  // A chunk that becomes a leaf loses its plan and its children, and their approvals with them.
  const kept = namesake?.kind === 'chunk' && child.kind === 'leaf' ? undefined : namesake;
  // It may go on sharing the paths that it had before.
  const gained = child.owns.map(normalisePath).filter((path) => !kept?.owns.includes(path));
  return gated.some(({ id, owns }) => !(kept && isWithin(id, kept.id)) && overlaps(gained, owns));
}

function needsApproval({ gates, plan }: Node): boolean {
  return gates.approval || Boolean(plan?.gates.approval);
}

function failingChecks({ plan, feedback }: Node): string[] {
  return feedback?.cause === 'check' ? (plan?.gates.checks ?? []) : [];
}
