import { unique } from '../text';
import { type Gate, GATES, type Gates, NO_GATES, type Node } from './node';
import type { Run } from './state';

/** What its lead declared, and what its own plan added. */
export function gatesOf({ ladder }: Run, node: Node): Gates {
  const { gates } = node;
  const own = node.plan?.gates ?? NO_GATES;
  // No change lands unread, so a chunk that had to be repaired is reviewed too.
  const needsReview = node.kind === 'leaf' || Boolean(node.work?.change);
  return {
    checks: unique([...gates.checks, ...own.checks]),
    reviewTier: gates.reviewTier ?? own.reviewTier ?? (needsReview ? ladder.roles.review : null),
    showcase: gates.showcase ?? own.showcase,
    approval: gates.approval || own.approval,
  };
}

/** The gates that a node must pass, in order. */
export function requiredGates(run: Run, node: Node): Gate[] {
  const { checks, reviewTier, showcase, approval } = gatesOf(run, node);
  const isRequired = {
    // Even with no command, a check proves that a change still applies to a tree that has moved.
    check: checks.length > 0 || (node.isReopened && Boolean(node.work?.change)),
    review: reviewTier !== null,
    preview: showcase !== null,
    approval,
  };
  return GATES.filter((gate) => isRequired[gate]);
}
