// Which changes make up a tree. It follows from the plan alone, never from what finished first.
import type { ChangeId, Revision } from '../revision';
import { clip } from '../text';
import type { Node } from './node';
import { nodeOf, ROOT, type Run } from './state';
import { leadOf, waitsFor } from './tree';

/** Its parent's starting tree, then the results of the siblings that it waits for, transitively. */
export function startOf(run: Run, node: Node): ChangeId[] {
  const lead = leadOf(run, node);
  if (!lead) return [];

  const upstream = new Set(waitsFor(node));
  for (const id of upstream) for (const next of waitsFor(nodeOf(run, id))) upstream.add(next);

  const siblings = lead.children.filter((id) => upstream.has(id));
  return [...startOf(run, lead), ...resultsOf(run, siblings)];
}

/** What a node adds to its starting tree: its children's results, then its own change. */
export function resultOf(run: Run, node: Node): ChangeId[] {
  if (node.phase === 'skipped') return [];
  const own = node.work?.change;
  return [...resultsOf(run, node.children), ...(own ? [own] : [])];
}

/** The commit that a node's gates judge. For a reopened run's root, one on top of its branch. */
export function headOf(run: Run, node: Node): Revision {
  const head = { base: run.base, changes: [...startOf(run, node), ...resultOf(run, node)] };
  const delivered = node.id === ROOT ? run.delivery?.revision : undefined;
  if (!delivered) return head;

  const [first = { title: node.title, at: run.createdAt }] = run.edits;
  if (head.changes.join() === delivered.changes.join()) return delivered;
  const message = [
    `Revise: ${first.title.replace(/\s+/g, ' ')}`,
    ...run.edits.map(({ text }) => clip(text, 2000)),
  ].join('\n\n');
  return { ...head, onto: { revision: delivered, message, at: first.at } };
}

function resultsOf(run: Run, ids: string[]): ChangeId[] {
  return ids.flatMap((id) => resultOf(run, nodeOf(run, id)));
}
