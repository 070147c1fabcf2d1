import { foldersOf, type RawPath } from '../git/paths';

/** Each tracked path, with its mode, a space and its blob. */
export type Listing = Map<RawPath, string>;

const folderSets = new WeakMap<Listing, Set<RawPath>>();

/** The top folder is ''. */
export function foldersIn(listing: Listing): Set<RawPath> {
  const folders =
    folderSets.get(listing) ?? new Set(['', ...[...listing.keys()].flatMap(foldersOf)]);
  folderSets.set(listing, folders);
  return folders;
}

export function modeOf(version = ''): string {
  return version.slice(0, version.indexOf(' '));
}
