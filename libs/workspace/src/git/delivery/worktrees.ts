import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from '../errors';
import type { LocalRepository } from '../local-repository';

/** A rebase or a bisection detaches HEAD, and keeps the branches that it will return to in these. */
const STATE_FILES = [
  'rebase-merge/head-name',
  'rebase-merge/update-refs',
  'rebase-apply/head-name',
  'BISECT_START',
];

/** The branches that any worktree has checked out, or is rebasing or bisecting. */
export async function branchesInUse({
  git,
  place: { commonDir },
}: LocalRepository): Promise<Set<string>> {
  const listing = await git.bytes(['worktree', 'list', '--porcelain']);
  // Git has `-z` here only from 2.36. Without it, a folder's name can at worst add a branch.
  const checkedOut = listing
    .toString()
    .split('\n')
    .flatMap((field) => /^branch (.+)/.exec(field)?.[1] ?? []);

  const linked = (await readdir(join(commonDir, 'worktrees')).catch(nullIfMissing)) ?? [];
  const gitDirs = [commonDir, ...linked.map((name) => join(commonDir, 'worktrees', name))];
  const paths = gitDirs.flatMap((dir) => STATE_FILES.map((file) => join(dir, file)));
  const texts = await Promise.all(paths.map((path) => readFile(path, 'utf8').catch(nullIfMissing)));
  const held = texts.flatMap((text) => text?.split('\n') ?? []);

  return new Set([...checkedOut, ...held].map((ref) => ref.replace(/^refs\/heads\//, '')));
}

function nullIfMissing(error: unknown): null {
  if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
  throw error;
}
