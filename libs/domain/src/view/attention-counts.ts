// Where in the tree a person is needed.
import { type Attention, needsAnswer } from '../run/attention';
import { nodeOf, type Run } from '../run/state';
import { isWithin, lineageOf } from '../run/tree';

/** By node: the items that need a person, on it and below it. A node with none is left out. */
export function attentionCounts(run: Run): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { nodeId } of [...run.attention.values()].filter(needsAnswer)) {
    for (const { id } of lineageOf(run, nodeOf(run, nodeId))) {
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
  }
  return counts;
}

/** The item fewest levels below this node, or on it. Of equals, the one that has waited longest. */
export function nearestAttention(run: Run, nodeId: string): Attention | undefined {
  const depthOf = (item: Attention): number => nodeOf(run, item.nodeId).depth;
  return [...run.attention.values()]
    .filter((item) => isWithin(item.nodeId, nodeId))
    .sort((a, b) => depthOf(a) - depthOf(b))[0];
}
