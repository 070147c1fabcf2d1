// What a setup left behind: the untracked files of its checkout, and its HOME. A workspace gets a
// copy, never a link, so nothing that it does can reach the cache.
import {
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rename,
  rm,
  symlink,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { removeFolder, sizesOf, unlockFolder } from '../folders';
import { foldersOf, pathOnDisk, type RawPath } from '../git/paths';
import { outputOf } from '../launch/launcher';
import { foldersIn, type Listing } from './listing';

export interface Outputs {
  /** Holds `files` and `home`. */
  dir: string;
  /** The checkout in which they were made. */
  madeIn: string;
  /** The files and links, from `dir`, that hold that checkout's path. */
  bound: RawPath[];
  bytes: number;
}

/**
 * Downloads that the installed packages no longer need. The sandbox mounts HOME apart, so pnpm
 * cannot link to its store and copies it all. Packages can still lead to the store's `links`.
 */
const DOWNLOADS = [
  ...['.npm/_cacache', '.npm/_logs', '.cache/pip', 'Library/Caches/pip'],
  ...['.cache/yarn', 'Library/Caches/Yarn', '.cache/pnpm', 'Library/Caches/pnpm'],
  ...['v3/files', 'v10/files', 'v10/index'].map((part) => `.local/share/pnpm/store/${part}`),
];
const COPY = process.platform === 'linux' ? ['-a', '--reflink=auto'] : ['-a'];
const ENV = { PATH: process.env.PATH, LC_ALL: 'C' };

export const homeOf = (workDir: string): string => join(dirname(workDir), 'home');

/** Moves them out of a checkout, into `dir`. */
export async function takeOutputs(
  workDir: string,
  listing: Listing,
  dir: string,
): Promise<Outputs> {
  const madeIn = dirname(workDir);
  await Promise.all([unlockFolder(workDir), unlockFolder(homeOf(workDir))]);
  await mkdir(dir, { recursive: true });
  await rename(homeOf(workDir), join(dir, 'home'));
  for (const path of DOWNLOADS) await removeInside(join(dir, 'home'), path);

  const take = async (prefix: RawPath): Promise<void> => {
    const options = { withFileTypes: true, encoding: 'latin1' } as const;
    for (const entry of await readdir(pathOnDisk(workDir, prefix), options)) {
      const path = prefix + entry.name;
      if (entry.name === '.git' || listing.has(path)) continue;
      if (!foldersIn(listing).has(path)) {
        await mkdir(pathOnDisk(dir, `files/${prefix}`), { recursive: true });
        await rename(pathOnDisk(workDir, path), pathOnDisk(dir, `files/${path}`));
      } else if (entry.isDirectory()) await take(`${path}/`);
    }
  };
  await mkdir(join(dir, 'files'));
  await take('');

  const [files, links, sizes] = await Promise.all([
    found(dir, ['-type', 'f', '-exec', 'sh', '-c', GREP, madeIn, '{}', '+']),
    found(dir, ['-type', 'l', '-lname', `*${madeIn}*`, '-print0']),
    sizesOf([dir]),
  ]);
  return { dir, madeIn, bound: [...files, ...links], bytes: sizes.get(dir) ?? 0 };
}

/** Finding nothing is no failure. */
const GREP = 'grep -laF --null -e "$0" -- "$@"; [ $? -le 1 ]';

/** Gives the topmost paths that were put in the work tree. What is there already stays. */
export async function placeOutputs(outputs: Outputs, workDir: string): Promise<RawPath[]> {
  const root = dirname(workDir);
  return throughStaging(workDir, async (staging) => {
    await outputOf({ name: 'cp', args: [...COPY, `${outputs.dir}/.`, staging], env: ENV });
    for (const path of outputs.bound) await rebind(pathOnDisk(staging, path), outputs.madeIn, root);
    await removeFolder(homeOf(workDir));
    await rename(join(staging, 'home'), homeOf(workDir));
  });
}

/**
 * Files are laid out under `files` in a folder that no command can reach, and then moved in. So
 * no link in the work tree is ever followed.
 */
export async function throughStaging(
  workDir: string,
  fill: (staging: string) => Promise<void>,
): Promise<RawPath[]> {
  const staging = join(dirname(workDir), 'staging');
  const placed: RawPath[] = [];
  const merge = async (prefix: RawPath): Promise<void> => {
    const options = { withFileTypes: true, encoding: 'latin1' } as const;
    for (const entry of await readdir(pathOnDisk(staging, `files/${prefix}`), options)) {
      const path = prefix + entry.name;
      const present = await lstat(pathOnDisk(workDir, path)).catch(() => null);
      if (!present) {
        await rename(pathOnDisk(staging, `files/${path}`), pathOnDisk(workDir, path));
        placed.push(path);
      } else if (present.isDirectory() && entry.isDirectory()) await merge(`${path}/`);
    }
  };
  try {
    await mkdir(join(staging, 'files'), { recursive: true });
    await fill(staging);
    await merge('');
    return placed;
  } finally {
    await removeFolder(staging);
  }
}

/** Checkouts have paths of one length, so this moves no offset in a compiled file. */
async function rebind(path: Buffer, from: string, to: string): Promise<void> {
  const raw = (text: string): string => Buffer.from(text).toString('latin1');
  const rebound = (bytes: Buffer): Buffer =>
    Buffer.from(bytes.toString('latin1').split(raw(from)).join(raw(to)), 'latin1');
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) {
    const target = rebound(await readlink(path, 'buffer'));
    await rm(path);
    return symlink(target, path);
  }
  await writeFile(path, rebound(await readFile(path)));
  await utimes(path, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

async function removeInside(folder: string, path: string): Promise<void> {
  for (const parent of foldersOf(path)) {
    if (!(await lstat(join(folder, parent)).catch(() => null))?.isDirectory()) return;
  }
  await removeFolder(join(folder, path));
}

async function found(cwd: string, tests: string[]): Promise<RawPath[]> {
  const output = await outputOf({ name: 'find', args: ['.', ...tests], env: ENV, cwd });
  return output.toString('latin1').split('\0').filter(Boolean);
}
