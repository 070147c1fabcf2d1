import { lstat } from 'node:fs/promises';
import { nullIfRefused } from '../errors';
import type { Git } from '../git';
import { pathOnDisk, type RawPath } from '../paths';

const GREP = ['grep', '--no-recurse-submodules', '--no-color', '-E'];

export async function hasLfsRule(git: Git, commit: string): Promise<boolean> {
  const rule = ['--quiet', '^[^#]*[[:space:]]filter=lfs'];
  const found = git.bytes([...GREP, ...rule, commit, '--', ':(top,glob)**/.gitattributes']);
  return (await found.catch(nullIfRefused)) !== null;
}

/** Whether each of these files is kept in LFS, and has the size that its pointer gives. */
export async function matchPointers(git: Git, top: string, paths: RawPath[]): Promise<boolean> {
  const lines = ['--cached', '-z', '--no-line-number', '--no-column', '^size [0-9]+$'];
  const output = await git
    .bytes(['-C', top, ...GREP, ...lines, '--', ':(attr:filter=lfs)'])
    .catch(nullIfRefused);
  const found = output?.toString('latin1').matchAll(/([^\0]+)\0size (\d+)\n/g) ?? [];
  const sizes = new Map([...found].map(([, path, size]) => [path, Number(size)]));

  for (const path of paths) {
    const stats = await lstat(pathOnDisk(top, path)).catch(() => null);
    if (!stats || stats.size !== sizes.get(path)) return false;
  }
  return true;
}
