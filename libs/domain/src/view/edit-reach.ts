// What an edit would disturb. `decide` is pure, so a dry run gives the first wave exactly. What
// planners then decide cannot be known, only bounded.
import { decide } from '../decide/decide';
import type { RunEvent } from '../run/events';
import type { Edit, Refusal } from '../run/input';
import { nodeOf, type Run } from '../run/state';
import { followersOf, lineageOf, subtreeOf, waitsFor } from '../run/tree';

/** Weightiest first. A node is listed under the first that applies to it. */
export const EFFECTS = ['restarted', 'reconsidered', 'rebased', 'regated', 'possible'] as const;
export type Effect = (typeof EFFECTS)[number];
export type Reach = Record<Effect, string[]>;

export const EFFECT_WORDS: Record<Effect, string> = {
  restarted: 'Starts again',
  reconsidered: 'Its planner decides whether it still holds',
  rebased: 'Checked again on the new work',
  regated: 'Passes its gates again',
  possible: 'May change, if a planner says so',
};

export function reachOf(run: Run, edit: Edit): Reach | Refusal {
  const decided = decide(run, { type: 'edit', edit }, { now: run.at, spentNanos: 0 });
  if ('refused' in decided) return decided;

  const certain = decided.events.flatMap(effectOf);
  const doubted = certain.filter(([, effect]) => effect === 'reconsidered').map(([id]) => id);
  const possible = mayFollow(run, [edit.nodeId, ...doubted]);
  const found = [...certain, ...possible.map((id): [string, Effect] => [id, 'possible'])];

  const reach: Reach = { restarted: [], reconsidered: [], rebased: [], regated: [], possible: [] };
  const unlisted = new Set(run.nodes.keys());
  for (const effect of EFFECTS) {
    reach[effect] = found
      .filter(([id, is]) => is === effect && unlisted.delete(id))
      .map(([id]) => id);
  }
  return reach;
}

function effectOf(event: RunEvent): [string, Effect][] {
  switch (event.type) {
    case 'node.invalidated':
    case 'node.removed':
      return [[event.nodeId, 'restarted']];
    case 'replan.requested':
      return [[event.doubt.leaf ?? event.nodeId, 'reconsidered']];
    case 'node.reopened':
      return [[event.nodeId, event.cause === 'below' ? 'regated' : 'rebased']];
    default:
      return [];
  }
}

/** All that is in these nodes, or is built on them or on a chunk that holds them. */
function mayFollow(run: Run, nodeIds: string[]): string[] {
  const nodes = nodeIds.filter((id) => run.nodes.has(id)).map((id) => nodeOf(run, id));
  const levels = new Set(nodes.flatMap((node) => lineageOf(run, node)));
  const followers = [...levels].flatMap((level) => followersOf(run, level, waitsFor));
  return [...new Set([...nodes, ...followers])]
    .flatMap((node) => subtreeOf(run, node))
    .filter(({ skippedByPerson }) => !skippedByPerson)
    .map(({ id }) => id);
}
