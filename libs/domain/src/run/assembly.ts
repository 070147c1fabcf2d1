// Which changes make up a tree. It follows from the plan alone, never from what finished first.
import type { ChangeId } from '../revision';
import { type Node, nodeOf, type Run } from './state';

/** Its parent's starting tree, then the results of the siblings that it waits for, transitively. */
export function startOf(run: Run, node: Node): ChangeId[] {
  if (node.parentId === null) return [];
  const parent = nodeOf(run, node.parentId);

  const upstream = new Set(waitsFor(node));
  for (const id of upstream) for (const next of waitsFor(nodeOf(run, id))) upstream.add(next);

  const siblings = parent.children.filter((id) => upstream.has(id));
  return [...startOf(run, parent), ...resultsOf(run, siblings)];
}

/** What a node adds to its starting tree: its children's results, then its own change. */
export function resultOf(run: Run, node: Node): ChangeId[] {
  if (node.phase === 'skipped') return [];
  const own = node.work?.change;
  return [...resultsOf(run, node.children), ...(own ? [own] : [])];
}

export function waitsFor(node: Node): string[] {
  return [...node.dependsOn, ...node.after];
}

function resultsOf(run: Run, ids: string[]): ChangeId[] {
  return ids.flatMap((id) => resultOf(run, nodeOf(run, id)));
}
