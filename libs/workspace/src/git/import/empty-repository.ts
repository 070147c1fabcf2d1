import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isolatedGit } from '../environment';
import { GitError, nullIfRefused, RepositoryError } from '../errors';

/** A new repository, for a run that names none. Doing it twice is harmless. */
export async function createEmpty(path: string): Promise<void> {
  try {
    const options = ['--quiet', '--template=', '--initial-branch=main'];
    await isolatedGit().bytes(['init', ...options, '--', path]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      'repo',
      `Cannot create a repository at ${path}. Make its parent folder writable, or name a ` +
        `repository. Git said: ${error.reason}`,
    );
  }
}

/** Whether such a repository has gained nothing but this commit: no file, worktree or other ref. */
export async function holdsOnly(path: string, commit: string | null): Promise<boolean> {
  const gitDir = join(path, '.git');
  const names = await readdir(path).catch(() => []);
  if (names.join() !== '.git' || existsSync(join(gitDir, 'worktrees'))) return false;
  const tips = await isolatedGit()
    .with({ GIT_DIR: gitDir })
    .lines(['for-each-ref', '--format=%(objectname)'])
    .catch(nullIfRefused);
  return tips?.every((tip) => tip === commit) ?? false;
}
