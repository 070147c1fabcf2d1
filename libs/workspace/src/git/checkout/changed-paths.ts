import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MODES } from '../file-tree';
import type { Git } from '../git';
import { pathOnDisk, type RawPath } from '../paths';
import type { Checkout } from './checkout';

const TRACKED = /^1 \S+ \S+ \d+ \d+ (?<mode>\d+) \S+ \S+ (?<path>.*)$/s;

/** Each path that may differ from HEAD, and whether there is still a file to read at it. */
export async function changedPaths(
  git: Git,
  checkout: Checkout,
  head: string,
): Promise<Map<RawPath, boolean>> {
  const options = ['--porcelain=v2', '-z', '-uall', '--no-renames', '--ignore-submodules=all'];
  const changed = new Map<RawPath, boolean>();
  const nested: RawPath[] = [];

  for (const record of await git.records(['status', ...options])) {
    const { mode, path = record.slice('? '.length) } = TRACKED.exec(record)?.groups ?? {};
    if (path.endsWith('/')) {
      nested.push(path);
      continue;
    }
    const isGone = mode === '000000' || mode === MODES.gitlink;
    changed.set(path, !isGone);
    // Git does not mention a nested repository that took the place of a tracked file.
    if (isGone && existsSync(pathOnDisk(checkout.dir, `${path}/.git`))) nested.push(`${path}/`);
  }

  for (const path of await filesInNested(git, checkout, head, nested)) changed.set(path, true);
  return changed;
}

/**
 * Git stops at a folder with a `.git` of its own, unless the index lists something inside it. So a
 * throwaway index gets an entry in each, round by round for repositories inside repositories.
 */
async function filesInNested(
  own: Git,
  checkout: Checkout,
  anyObject: string,
  folders: RawPath[],
): Promise<RawPath[]> {
  if (folders.length === 0) return [];
  const marker = randomUUID();
  const index = join(checkout.ownDir, marker);
  const git = own.with({ GIT_INDEX_FILE: index });
  const entered = new Set<RawPath>();
  let found = folders;

  try {
    for (;;) {
      const closed = found.filter((path) => path.endsWith('/') && !entered.has(path));
      if (closed.length === 0) return found.filter((path) => !path.endsWith('/'));
      closed.forEach((path) => entered.add(path));
      const entries = closed.map((path) => `${MODES.file} ${anyObject}\t${path}${marker}\0`);
      const input = Buffer.from(entries.join(''), 'latin1');
      await git.bytes(['update-index', '-z', '--index-info'], { input });
      const listed = await git.records(['ls-files', '-z', '--others', '--exclude-standard']);
      found = listed.filter((path) => folders.some((folder) => path.startsWith(folder)));
    }
  } finally {
    await rm(index, { force: true });
  }
}
