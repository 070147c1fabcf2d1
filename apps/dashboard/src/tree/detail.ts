import {
  childNodes,
  isAbout,
  isSeams,
  isSettled,
  keyOf,
  lineageOf,
  type Node,
  nodeOf,
  type NodeView,
  type Run,
  waitsFor,
} from '@echelon/domain';

/** What a node is doing or waiting for, as words that stand alone. */
export function detailOf({ id, detail, status }: NodeView, run: Run): string | null {
  const node = nodeOf(run, id);
  if (status === 'running' && detail === null) {
    const children = childNodes(run, node);
    return `${children.filter(isSettled).length} of ${children.length} done`;
  }
  if (status !== 'pending' && status !== 'waiting') return detail;
  const words = detail ?? holdUp(run, node, status);
  return /^(for|until) /.test(words) ? `waiting ${words}` : words;
}

/** For a node that nothing of its own holds up. */
function holdUp(run: Run, node: Node, status: NodeView['status']): string {
  if (run.pause) return 'until the run resumes';
  if (run.planApproval === 'awaited') return 'not started';
  const upstream = lineageOf(run, node)
    .flatMap(waitsFor)
    .find((id) => !isSettled(nodeOf(run, id)));
  if (upstream) return `after ${isSeams(upstream) ? 'the seams' : keyOf(upstream)}`;
  if (status === 'waiting' && node.kind !== 'leaf') return 'for the work below it';
  if ([...run.attention.values()].some((item) => isAbout(item, 'baseline')))
    return 'for your decision';
  const isBaseUntried = [...run.steps.values()].some(({ kind }) => kind === 'baseline');
  return isBaseUntried ? 'after the checks on the base' : 'for its turn';
}
