// What a run can honestly claim, and what it left out.
import { gatesOf } from '../run/gates';
import type { Node } from '../run/node';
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
  const ofRun = [
    run.previewsSkipped &&
      run.options.previews && {
        what: 'Previews of expected output',
        why: 'A person skipped them.',
      },
  ];
  const ofNode = (node: Node): (Omit<Omission, 'nodeId'> | false)[] => [
    node.phase === 'skipped' && { what: `Skipped: ${node.title}`, why: node.reason ?? '' },
    ...(node.plan?.risks ?? []).map(
      ({ description }, index) =>
        node.findings[index] === null && {
          what: `Unsettled risk: ${description}`,
          why: 'Its probe reached no finding.',
        },
    ),
  ];
  return [
    ...ofRun.flatMap((omission) => (omission ? { nodeId: ROOT, ...omission } : [])),
    ...subtreeOf(run, nodeOf(run, ROOT)).flatMap((node) =>
      ofNode(node).flatMap((omission) => (omission ? { nodeId: node.id, ...omission } : [])),
    ),
  ];
}
