import { foldersOf, type RawPath } from '../git/paths';

/** Each tracked path, with its mode, a space and its blob. */
export type Listing = Map<RawPath, string>;

const folderSets = new WeakMap<Listing, Set<RawPath>>();

/** The top folder is ''. */
export function foldersIn(listing: Listing): Set<RawPath> {
  return folderSets.getOrInsertComputed(
    listing,
    () => new Set(['', ...[...listing.keys()].flatMap(foldersOf)]),
  );
}

export function modeOf(version = ''): string {
  return version.slice(0, version.indexOf(' '));
}
