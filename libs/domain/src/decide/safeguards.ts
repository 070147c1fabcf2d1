// What a model's new plan may not undo: a person's words, or the gate that stood in its way.
import { normalisePath, overlaps } from '../plan/ownership';
import type { Plan, PlannedChild } from '../plan/schema';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { childNodes, subtreeOf } from '../run/tree';

/** The plan, with each brief that a person wrote put back. */
export function withPinnedBriefs(run: Run, lead: Node, plan: Plan): Plan {
  const children = plan.children.map((child) => {
    const present = run.nodes.get(`${lead.id}/${child.key}`);
    return present?.pinned.brief ? { ...child, brief: present.brief } : child;
  });
  return { ...plan, children };
}

/** The plan, with the approvals that it left out put back, and its failing checks if it has no others. */
export function withGates(run: Run, lead: Node, plan: Plan): Plan {
  const children = plan.children.map((child) =>
    inheritsApproval(run, lead, child) ? { ...child, approval: true } : child,
  );
  const approval = plan.approval || Boolean(lead.plan?.gates.approval);
  return {
    ...plan,
    children,
    approval,
    checks: plan.checks.length > 0 ? plan.checks : failingChecks(lead),
  };
}

/** A check can itself be wrong, so a planner may replace it, but never in silence. */
export function checksReplaced(lead: Node, plan: Plan): string[] {
  return failingChecks(lead).filter((check) => !plan.checks.includes(check));
}

/** An approval follows its paths, so that a new key does not shed it. */
function inheritsApproval(run: Run, lead: Node, { key, owns }: PlannedChild): boolean {
  const paths = owns.map(normalisePath);
  const needsApproval = ({ gates, plan }: Node): boolean =>
    gates.approval || Boolean(plan?.gates.approval);
  const namesake = run.nodes.get(`${lead.id}/${key}`);
  if (namesake?.gates.approval) return true;
  // It may go on sharing the paths that it had before.
  const gained = paths.filter((path) => !namesake?.owns.includes(path));
  return childNodes(run, lead)
    .filter((child) => child !== namesake)
    .flatMap((child) => subtreeOf(run, child))
    .some((node) => needsApproval(node) && overlaps(gained, node.owns));
}

function failingChecks({ plan, feedback }: Node): string[] {
  return feedback?.cause === 'check' ? (plan?.gates.checks ?? []) : [];
}
