// What keeps a node from starting, in words.
import { isSeams } from '../plan/seams';
import { isBaselineRaised } from '../run/attention';
import { isSettled, keyOf, type Node } from '../run/node';
import { nodeOf, type Run } from '../run/state';
import { leadOf, lineageOf, waitsFor } from '../run/tree';
import { listSome } from '../text';

/** Its own lead or dependencies. Null if it is neither. */
export function ownHoldUp(run: Run, node: Node): string | null {
  const lead = leadOf(run, node);
  if (lead && (!lead.isPlanned || lead.doubts.some(({ leaf }) => (leaf ?? node.id) === node.id))) {
    return 'until its lead has replanned';
  }
  const upstream = unsettledBefore(run, node);
  if (upstream.length > 0) return `after ${listSome(upstream, 3)}`;
  const isProbing = lead?.plan?.risks.some(({ probe }, risk) => probe && !(risk in lead.findings));
  return isProbing ? "until its lead's probes are in" : null;
}

/** For a node with none of its own: the run, or a node above or below it. */
export function widerHoldUp(run: Run, node: Node, hasStarted: boolean): string {
  if (run.pause) return 'until the run resumes';
  if (run.planApproval === 'awaited') return 'not started';
  const [upstream] = lineageOf(run, node).flatMap((level) => unsettledBefore(run, level));
  if (upstream) return `after ${upstream}`;
  if (hasStarted && node.kind !== 'leaf') return 'for the work below it';
  if (isBaselineRaised(run)) return 'for your decision';
  const isBaseUntried = [...run.steps.values()].some(({ kind }) => kind === 'baseline');
  return isBaseUntried ? 'after the checks on the base' : 'for its turn';
}

/** The names of the siblings that it still waits for. */
function unsettledBefore(run: Run, node: Node): string[] {
  return waitsFor(node)
    .filter((id) => !isSettled(nodeOf(run, id)))
    .map((id) => (isSeams(id) ? 'the seams' : keyOf(id)));
}
