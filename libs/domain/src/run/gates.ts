import { seamsOf } from '../plan/seams';
import { unique } from '../text';
import { type Gate, GATES, type Gates, NO_GATES, type Node } from './node';
import { ROOT, type Run } from './state';

/** What its lead declared, and what its own plan added. The root has the repository's too. */
export function gatesOf({ ladder, commands, project, excused }: Run, node: Node): Gates {
  const isRoot = node.id === ROOT;
  const gates = isRoot
    ? { ...NO_GATES, checks: commands.checks, resources: project.resources }
    : node.gates;
  const own = node.plan?.gates ?? NO_GATES;
  const reviewers = unique([...gates.reviewers, ...own.reviewers]);
  // No change lands unread, so a chunk that had to be repaired is reviewed too.
  const needsReview = node.kind === 'leaf' || Boolean(node.work?.change) || reviewers.length > 0;
  return {
    checks: unique([
      ...gates.checks,
      ...own.checks.filter((check) => !isRoot || !excused.includes(check)),
    ]),
    reviewers,
    resources: unique([...gates.resources, ...own.resources]),
    reviewTier: gates.reviewTier ?? own.reviewTier ?? (needsReview ? ladder.roles.review : null),
    showcase: gates.showcase ?? own.showcase,
    approval: gates.approval || own.approval,
  };
}

/** The gates that a node must pass, in order. */
export function requiredGates(run: Run, node: Node): Gate[] {
  const { checks, reviewTier, showcase, approval } = gatesOf(run, node);
  const isRequired = {
    // With no command, a check still looks for stubs, or proves that a change fits a moved tree.
    check:
      checks.length > 0 ||
      seamsOf(run, node) !== null ||
      (node.isReopened && Boolean(node.work?.change)),
    review: reviewTier !== null,
    preview: showcase !== null,
    approval,
  };
  return GATES.filter((gate) => isRequired[gate]);
}
