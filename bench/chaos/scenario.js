// One run that takes every common kind of step. Its commands append, so work that is lost or done
// twice shows in the tree.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

/** Leaves a detached grandchild that ignores SIGTERM, named after the repository's first commit. */
const ORPHAN =
  'setsid bash -c \'trap "" TERM; exec -a "$0" sleep 600\' "$(git log --format=%s | tail -1)" ' +
  '&>/dev/null & sleep 0.3';

export const SCENARIO = {
  prompt: 'Keep the books.',
  root: {
    checks: ['test -s api/notes && test -s sum'],
    risks: [{ probe: 'research' }],
    children: [
      {
        key: 'api',
        owns: ['api'],
        seams: { 'api/shape': 'shape\n' },
        children: [
          {
            key: 'notes',
            owns: ['api/notes', 'api/new'],
            checks: [`${ORPHAN}; grep -q second api/notes`],
            attempts: [
              { run: [`${ORPHAN}; echo first >> api/notes`, 'echo untracked >> api/new'] },
              { run: ['echo second >> api/notes'] },
            ],
          },
        ],
      },
      {
        key: 'docs',
        owns: ['docs'],
        attempts: [{ run: ['echo draft >> docs'], review: 'trivial', fix: { docs: 'fixed\n' } }],
      },
      {
        key: 'sum',
        owns: ['sum'],
        dependsOn: ['api', 'docs'],
        attempts: [{ run: ['cat api/* docs >> sum'] }],
      },
    ],
  },
};

export async function git(repo, ...args) {
  const person = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  return (await execa('git', [...person, ...args], { cwd: repo, env, extendEnv: false })).stdout;
}

/** Its path is also the name that its run's stray processes would have. */
export async function makeRepository(repo) {
  await mkdir(join(repo, 'api'), { recursive: true });
  await writeFile(join(repo, 'api/notes'), 'tracked\n');
  await git(repo, 'init');
  await git(repo, 'add', '--all');
  await git(repo, 'commit', '-m', repo);
}
