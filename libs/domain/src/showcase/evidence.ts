// What a run can honestly claim, and what it left out.
import { gatesOf } from '../run/gates';
import type { Node } from '../run/node';
import { skippedNodes } from '../run/skips';
import { nodeOf, ROOT, type Run } from '../run/state';
import { subtreeOf } from '../run/tree';
import { clip } from '../text';

export interface Omission {
  nodeId: string;
  what: string;
  why: string;
}

/** The gates that a node's present work has passed. A gate that is only declared is no evidence. */
export function passesOf(run: Run, node: Node): string[] {
  if (node.phase === 'skipped' || node.attemptState !== 'to-gate') return [];
  const { check, review, preview, approval } = node.passed;
  const { checks, reviewTier } = gatesOf(run, node);
  const noted = (note: string | null): string => (note ? `: ${clip(note, 300)}` : '');
  return [
    ...(check ? checks.map((command) => `Check passed: ${command}`) : []),
    ...(review ? [`Approved in review by ${reviewTier}${noted(review.note)}`] : []),
    ...(preview && node.showcase ? [`Preview built: ${node.showcase.title}`] : []),
    ...(approval ? [`Approved by a person${noted(approval.note)}`] : []),
  ];
}

/** What was skipped. What was waived or excused is in `caveatsOf`. */
export function omissionsOf(run: Run): Omission[] {
  const previews = {
    nodeId: ROOT,
    what: 'Previews of expected output',
    why: 'A person skipped them.',
  };
  return [
    ...(run.previewsSkipped && run.options.previews ? [previews] : []),
    ...skippedNodes(run).map(({ id, title, reason }) => ({
      nodeId: id,
      what: `Skipped: ${title}`,
      why: reason ?? '',
    })),
    ...subtreeOf(run, nodeOf(run, ROOT)).flatMap(unsettledRisksOf),
  ];
}

function unsettledRisksOf({ id: nodeId, plan, findings }: Node): Omission[] {
  return (plan?.risks ?? [])
    .filter((_, index) => findings[index] === null)
    .map(({ description }) => ({
      nodeId,
      what: `Unsettled risk: ${description}`,
      why: 'Its probe reached no finding.',
    }));
}
