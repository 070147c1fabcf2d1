import {
  childNodes,
  isSettled,
  nodeOf,
  type NodeView,
  type Run,
  widerHoldUp,
} from '@echelon/domain';

/** What a node is doing or waiting for, as words that stand alone. */
export function detailOf({ id, detail, status }: NodeView, run: Run): string | null {
  const node = nodeOf(run, id);
  if (status === 'running' && detail === null) {
    const children = childNodes(run, node);
    return `${children.filter(isSettled).length} of ${children.length} done`;
  }
  if (status !== 'pending' && status !== 'waiting') return detail;
  const words = detail ?? widerHoldUp(run, node, status === 'waiting');
  return /^(for|until) /.test(words) ? `waiting ${words}` : words;
}
