// What a setup command depends on is observed, not guessed: the access times of a clean checkout
// tell which files it read and which folders it listed. So `npm ci` depends on its manifests, and
// on the sources too as soon as a `prepare` script reads them.
import { constants, type Stats } from 'node:fs';
import {
  copyFile,
  lstat,
  readdir,
  readFile,
  realpath,
  rm,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join, posix } from 'node:path';
import { MODES } from '../git/file-tree';
import { foldersOf, pathOnDisk, type RawPath } from '../git/paths';
import { foldersIn, type Listing, modeOf } from './listing';

export interface Inputs {
  read: Set<RawPath>;
  /** The top folder is ''. */
  listed: Set<RawPath>;
  /** The words of the command and of what it read. Null if that was too much to tell. */
  words: Set<string> | null;
}

/** Looking for a file that is not there leaves no trace. Tools look for these unasked. */
const LOOKED_FOR =
  /^\.|^(package(-lock)?|npm-shrinkwrap|tsconfig.*|composer)\.json$|^pnpm-|\.(lockb?|toml|gyp|cfg|ini|in|gemspec|gradle|kts)$|\.config\.\w+$|^(gnu)?makefile$|^(setup|__init__)\.py$|^build\.rs$|^go\.\w+$|^(readme|licen[cs]e|copying)/i;

const MAX_FILES_SEARCHED = 500;
const MAX_BYTES_SEARCHED = 64 * 1024;
const BATCH = 256;

/** Whether a command with these inputs would do the same in both trees. Null depends on all. */
export function agree(inputs: Inputs | null, a: Listing, b: Listing): boolean {
  const matters = (path: RawPath, other: Listing): boolean => {
    if (!inputs || inputs.read.has(path)) return true;
    const version = other.get(path);
    if (version) return modeOf(a.get(path)) !== modeOf(b.get(path));
    return noticesPresence(inputs, path, other);
  };
  for (const [path, version] of a) if (b.get(path) !== version && matters(path, b)) return false;
  for (const path of b.keys()) if (!a.has(path) && matters(path, a)) return false;
  return true;
}

/** For a file that the other tree lacks, perhaps along with some of its folders. */
function noticesPresence({ listed, words }: Inputs, path: RawPath, other: Listing): boolean {
  const missing = [...foldersOf(path), path].filter(
    (at) => at === path || !foldersIn(other).has(at),
  );
  return missing.some((at) => {
    const name = posix.basename(at);
    const isNamed = !words || words.has(name) || /[^\w.@+-]/.test(name);
    return isNamed || LOOKED_FOR.test(name) || listed.has(foldersOf(at).at(-1) ?? '');
  });
}

/**
 * Call it on a clean checkout, and what it returns once the command has run. That gives null where
 * reads cannot be seen, or where the command used git, through which it can see every file.
 */
export async function watchInputs(
  dir: string,
  listing: Listing,
  command: string,
): Promise<() => Promise<Inputs | null>> {
  if (!(await showsReads(join(dir, '..')))) return () => Promise.resolve(null);
  const isLink = (path: RawPath): boolean => modeOf(listing.get(path)) === MODES.symlink;
  const files = [...listing.keys()].filter((path) => !isLink(path));
  const marks = new Map<RawPath, Stats>();
  await inBatches(['.git', ...files, ...foldersIn(listing)], async (path) => {
    marks.set(path, await markUnread(pathOnDisk(dir, path)));
  });

  return async () => {
    const read = new Set([...listing.keys()].filter(isLink));
    const listed = new Set<RawPath>();
    const small: RawPath[] = [];
    await inBatches([...marks], async ([path, before]) => {
      const now = await lstat(pathOnDisk(dir, path)).catch(() => null);
      const isUnread = now?.atimeMs === 0 && now.ino === before.ino;
      if (before.isDirectory()) {
        if (!isUnread) listed.add(path);
      } else if (!isUnread || now.ctimeMs !== before.ctimeMs) {
        // A hard link takes a file without reading it, but shows in its change time.
        read.add(path);
        if (now?.ino === before.ino && now.isFile() && now.size <= MAX_BYTES_SEARCHED)
          small.push(path);
      }
    });
    if (read.has('.git')) return null;
    return { read, listed, words: await wordsOf(dir, small, command) };
  };
}

/** Like `watchInputs`, for untracked files. What it returns is true only if none was touched. */
export async function watchUnread(dir: string, paths: string[]): Promise<() => Promise<boolean>> {
  if (paths.length === 0) return () => Promise.resolve(true);
  const files = paths.map((path) => join(dir, path));
  const look = (): Promise<(Stats | null)[]> =>
    Promise.all(files.map((file) => lstat(file).catch(() => null)));
  // Where something else stood in a file's way, its path may lead out of the checkout.
  const top = await realpath(dir);
  const reals = await Promise.all(files.map((file) => realpath(file).catch(() => null)));
  const areInPlace = paths.every((path, index) => reals[index] === join(top, path));
  if (!areInPlace || !(await showsReads(join(dir, '..')))) return () => Promise.resolve(false);

  const marks = await Promise.all(files.map(markUnread));
  return async () =>
    (await look()).every((now, index) => {
      const { ino, ctimeMs } = marks[index] as Stats;
      return now?.isFile() && now.atimeMs === 0 && now.ino === ino && now.ctimeMs === ctimeMs;
    });
}

async function wordsOf(dir: string, paths: RawPath[], command: string): Promise<Inputs['words']> {
  if (paths.length > MAX_FILES_SEARCHED) return null;
  const texts = [command];
  for (const path of paths) texts.push(await readFile(pathOnDisk(dir, path), 'latin1'));
  return new Set(texts.flatMap((text) => text.match(/[\w.@+-]+/g) ?? []));
}

async function markUnread(path: string | Buffer): Promise<Stats> {
  await utimes(path, 0, (await lstat(path)).mtime);
  return lstat(path);
}

/** Not on a disk mounted with `noatime`, nor on one that can clone a file without reading it. */
export async function showsReads(folder: string): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const [canary, copy] = [join(folder, 'canary'), join(folder, 'canary-copy')];
  await writeFile(canary, Buffer.alloc(8192, 'x'));
  await Promise.all([canary, folder].map(markUnread));
  await Promise.all([copyFile(canary, copy, constants.COPYFILE_FICLONE), readdir(folder)]);
  const stats = await Promise.all([lstat(canary), lstat(folder)]);
  await Promise.all([rm(canary), rm(copy)]);
  return stats.every(({ atimeMs }) => atimeMs > 0);
}

async function inBatches<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  for (let from = 0; from < items.length; from += BATCH) {
    await Promise.all(items.slice(from, from + BATCH).map(work));
  }
}
