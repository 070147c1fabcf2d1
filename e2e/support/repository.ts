import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempDir } from '@echelon/testing';

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export const git = (path, ...args) =>
  execFileSync('git', args, { cwd: path, env: ENV, encoding: 'utf8', stdio: 'pipe' });

export function writeFiles(path, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  }
}

export function makeRepository(files = {}, branch = 'main') {
  const path = tempDir();
  const commit = (more) => {
    writeFiles(path, more);
    git(path, 'add', '--all');
    git(path, 'commit', '--allow-empty', '-m', 'Work by hand');
    return git(path, 'rev-parse', 'HEAD').trim();
  };
  git(path, 'init', '-b', branch);
  return { path, commit, head: commit(files) };
}

/** Every file on a run's branch, with its text. */
export function filesOn({ repo, branch }) {
  const names = git(repo, 'ls-tree', '-rz', '--name-only', branch).split('\0').filter(Boolean);
  return Object.fromEntries(names.map((name) => [name, git(repo, 'show', `${branch}:${name}`)]));
}

/** The subjects of the commits that a run added, oldest first. */
export function commitsOn({ repo, base, branch }) {
  return git(repo, 'log', '--reverse', '--format=%s', `${base}..${branch}`).trim().split('\n');
}
