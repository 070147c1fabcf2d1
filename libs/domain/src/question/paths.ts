// Who else has a claim on the paths that a node asks for.
import { overlaps } from '../plan/ownership';
import { isSeams } from '../plan/seams';
import { PROJECT_FILE } from '../project/file';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { followersOf, lineageOf, waitsFor } from '../run/tree';

export function grantedTo({ settled }: Node): string[] {
  return settled.flatMap(({ granted }) => granted);
}

/** Its leads and their seams own its own paths too, and so do not count. */
export function ownersOf(run: Run, asker: Node, paths: string[]): Node[] {
  if (paths.length === 0) return [];
  const lineage = new Set(lineageOf(run, asker).map(({ id }) => id));
  return [...run.nodes.values()].filter(
    (node) =>
      !lineage.has(node.id) &&
      !isSeams(node.id) &&
      overlaps(paths, [...node.owns, ...grantedTo(node)]),
  );
}

/** The owners whose work comes neither before nor after the asker's, so that the two cannot merge. */
export function rivalsOf(run: Run, asker: Node, paths: string[]): Node[] {
  const above = lineageOf(run, asker).reverse();
  const follows = (later: Node, earlier: Node): boolean =>
    followersOf(run, earlier, waitsFor).includes(later);
  return ownersOf(run, asker, paths).filter((owner) => {
    const theirs = lineageOf(run, owner).reverse();
    const fork = theirs.findIndex((node, depth) => node !== above[depth]);
    const [ours, other] = [above[fork], theirs[fork]];
    return ours && other && !follows(ours, other) && !follows(other, ours);
  });
}

/** The project file says what is protected, so it is too. */
export function protectedAmong({ project }: Run, paths: string[]): string[] {
  return paths.filter((path) => overlaps([path], [...project.protected, PROJECT_FILE]));
}
