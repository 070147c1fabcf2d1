// An owned path is a file or a folder from the repository root, and covers everything below it.

export const EVERYTHING = '.';

/** The one spelling of a path: no leading "./", doubled or trailing slash. */
export function normalisePath(path: string): string {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  return parts.join('/') || EVERYTHING;
}

/** Why a planner may not name this path, or null if it may. */
export function pathProblem(path: string): string | null {
  const parts = path.split('/');
  if (path.startsWith('/')) return 'is absolute. Give it from the repository root';
  if (parts.includes('..')) return 'contains "..". Give it from the repository root';
  if (parts.some((part) => part.toLowerCase() === '.git')) return "is git's own. Leave it out";
  if (path.includes('*')) return 'is a glob. Name the folder, or each file';
  return null;
}

/** The path itself, then each folder above it, up to the whole repository. */
export function pathAndFolders(path: string): string[] {
  if (path === EVERYTHING) return [EVERYTHING];
  const found = [path];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
    found.push(path.slice(0, end));
  }
  return [...found, EVERYTHING];
}

/** Tells whether a path lies within these owned paths. */
export function boundaryOf(owns: readonly string[]): (path: string) => boolean {
  const owned = new Set(owns);
  return (path) => pathAndFolders(path).some((candidate) => owned.has(candidate));
}

/** The same for all names that are one file on a disk that ignores case and Unicode form. */
export function foldPath(path: string): string {
  // Lower case alone would keep "ß" from "ss", and "ς" from "σ".
  return path.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

/**
 * Like `boundaryOf`, in any spelling. For what is forbidden, so that a rule holds on every disk.
 * What is allowed keeps to one spelling: elsewhere, another is another file.
 */
export function fenceOf(paths: readonly string[]): (path: string) => boolean {
  const isWithin = boundaryOf(paths.map(foldPath));
  return (path) => isWithin(foldPath(path));
}

/** Tells whether a path lies in, or holds, one of these, in any spelling. */
export function overlapWith(paths: readonly string[]): (path: string) => boolean {
  // Most callers never ask, so the index is made for the first that does.
  let ownersOf: ((path: string) => unknown[]) | undefined;
  return (path) => (ownersOf ??= ownersOverlapping([paths], (own) => own))(path).length > 0;
}

/** Finds the owners of the paths that a path lies in or holds, without asking each owner. */
export function ownersOverlapping<Owner>(
  owners: readonly Owner[],
  pathsOf: (owner: Owner) => readonly string[],
): (path: string) => Owner[] {
  const [owning, holding] = [new Map<string, Set<Owner>>(), new Map<string, Set<Owner>>()];
  for (const owner of owners) {
    for (const path of pathsOf(owner).map(foldPath)) {
      owning.set(path, (owning.get(path) ?? new Set<Owner>()).add(owner));
      for (const folder of pathAndFolders(path)) {
        holding.set(folder, (holding.get(folder) ?? new Set<Owner>()).add(owner));
      }
    }
  }
  return (path) => {
    const folded = foldPath(path);
    const found = new Set(holding.get(folded));
    for (const folder of pathAndFolders(folded).slice(1)) {
      for (const owner of owning.get(folder) ?? []) found.add(owner);
    }
    return [...found];
  };
}

export function overlaps(some: readonly string[], others: readonly string[]): boolean {
  return others.some(overlapWith(some));
}

/** Files or folders, from the repository root. */
export interface Boundary {
  owns: string[];
  /** Out of bounds, even inside `owns`: protected paths, and those of skipped work. */
  barred: string[];
  /** Allowed on request, even if barred. */
  granted: string[];
}

/** Tells whether a task may change a path. */
export function mayChange({ owns, barred, granted }: Boundary): (path: string) => boolean {
  const isOwned = boundaryOf(owns);
  const isBarred = fenceOf(barred);
  const isGranted = boundaryOf(granted);
  return (path) => isGranted(path) || (isOwned(path) && !isBarred(path));
}
