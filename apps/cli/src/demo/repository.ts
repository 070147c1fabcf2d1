import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { SetupError } from '@echelon/settings';
import { execa } from 'execa';

/** A new git repository in the temporary folder, with these files as its one commit. */
export async function createRepository(files: Record<string, string>): Promise<string> {
  const stray = Object.keys(files).find(
    (path) => isAbsolute(path) || path.split('/').some((part) => /^(\.\.|\.git)$/i.test(part)),
  );
  if (stray !== undefined) {
    throw new SetupError(
      `The scenario's file "${stray}" is not in the repository's tree. ` +
        'Give a relative path without ".." or ".git".',
    );
  }

  const repo = await realpath(await mkdtemp(join(tmpdir(), 'echelon-demo-')));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(repo, path)), { recursive: true });
    await writeFile(join(repo, path), text);
  }

  // The person's own git settings could sign, run hooks, or point at another repository.
  const git = execa({
    cwd: repo,
    extendEnv: false,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
  });
  const author = ['-c', 'user.name=Echelon demo', '-c', 'user.email=demo@echelon.invalid'];
  await git`git init --initial-branch main`;
  await git`git add --all --force`;
  await git`git ${author} commit --allow-empty --message ${'Start the project'}`;
  return repo;
}
