// Which changes make up a tree. It follows from the plan alone, never from what finished first.
import { withoutClosing } from '../github/inert';
import { type ChangeId, commitMessageOf, type Revision } from '../revision';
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

/** The commit that a node's gates judge. */
export function headOf(run: Run, node: Node): Revision {
  const head = { base: run.base, changes: [...startOf(run, node), ...resultOf(run, node)] };
  const onto = ontoFor(run, node);
  if (!onto) return head;
  return head.changes.join() === onto.revision.changes.join() ? onto.revision : { ...head, onto };
}

/** A reopened run's root is one commit on top of its branch. */
export function ontoFor({ delivery, edits, createdAt }: Run, node: Node): Revision['onto'] {
  if (node.id !== ROOT || !delivery) return undefined;
  const [{ title, at } = { title: node.title, at: createdAt }] = edits;
  const message = commitMessageOf(
    withoutClosing(`Revise: ${title}`),
    ...edits.map(({ text }) => clip(text, 2000)),
  );
  return { revision: delivery.revision, message, at };
}

function resultsOf(run: Run, ids: string[]): ChangeId[] {
  return ids.flatMap((id) => resultOf(run, nodeOf(run, id)));
}
