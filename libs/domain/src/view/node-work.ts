import type { Revision } from '../revision';
import { headOf, startOf } from '../run/assembly';
import type { RunEvent } from '../run/events';
import { apply, draftOf, evolve } from '../run/evolve';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { isWithin } from '../run/tree';

/** The two trees that a node's diff lies between. */
export interface WorkRange {
  start: Revision;
  head: Revision;
}

export function workOf(run: Run, node: Node): WorkRange {
  return { start: { base: run.base, changes: startOf(run, node) }, head: headOf(run, node) };
}

const LANDINGS: RunEvent['type'][] = ['node.executed', 'node.fixed', 'node.done'];

/**
 * A version's work when the last of it came in, or null if there was no such version. By the time
 * that the version ends, the tree under it may have changed, and its work may no longer apply.
 */
export function workOfVersion(
  events: readonly RunEvent[],
  nodeId: string,
  version: number,
): WorkRange | null {
  const run = draftOf(evolve(null, events.slice(0, 1)));
  let work: WorkRange | null = null;
  for (const event of events) {
    if (event.seq > run.seq) apply(run, event);
    const node = run.nodes.get(nodeId);
    if (node?.version === version && (!work || isLanding(event, nodeId))) work = workOf(run, node);
  }
  return work;
}

function isLanding(event: RunEvent, nodeId: string): boolean {
  return 'nodeId' in event && isWithin(event.nodeId, nodeId) && LANDINGS.includes(event.type);
}
