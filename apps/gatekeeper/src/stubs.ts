import { listSome, type Mention, STUB_MARKER, type Task } from '@echelon/domain';
import type { Workspaces } from '@echelon/workspace';

/** Why a node with seams is not finished, or null if every stub that they laid has been filled. */
export async function unfilledStubs(
  workspaces: Workspaces,
  { start, seams, head }: Task<'check'>,
): Promise<string | null> {
  if (!seams) return null;
  const [before, after, laid, left] = await Promise.all([
    workspaces.grep(start, [STUB_MARKER]),
    workspaces.grep(head, [STUB_MARKER]),
    workspaces.audit(start, seams),
    workspaces.audit(start, head),
  ]);

  // Those that were there before belong to seams further up, or to the repository itself.
  const count = (mentions: Mention[], path: string): number =>
    mentions.filter((mention) => mention.path === path).length;
  const marked = after.filter(({ path }) => count(after, path) > count(before, path));
  const unmarked = left.filter(
    ({ rule, id }) => rule === 'stub' && laid.some((each) => each.id === id),
  );

  const places = [...marked, ...unmarked].map(({ path, line }) => `${path}:${line}`);
  return places.length > 0
    ? `Stubs from the seams are still unfilled: ${listSome(places, 20)}.`
    : null;
}
