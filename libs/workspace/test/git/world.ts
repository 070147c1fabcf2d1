import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Revision } from '@echelon/domain';
import { serveGit } from '@echelon/testing';
import { afterEach, beforeEach } from '@jest/globals';
import { removeFolder } from '../../src/folders';
import { Repositories, Workspaces } from '../../src/git';
import { withLauncher } from '../launcher';
import { MemoryStore } from './memory-store';

/** Null deletes. */
export type Files = Record<string, string | Buffer | null>;

/** A gateway and two machines that share a store and no disk, fresh for each test. */
export function useWorld() {
  const world = new World();
  withLauncher();
  beforeEach(() => world.start());
  afterEach(() => world.stop());
  return world;
}

class World {
  root!: string;
  store!: MemoryStore;
  repositories!: Repositories;
  a!: Workspaces;
  b!: Workspaces;
  private env!: NodeJS.ProcessEnv;
  private made = 0;
  private server?: ReturnType<typeof serveGit>;

  start() {
    this.root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'echelon-git-')));
    fs.chmodSync(this.root, 0o755);
    this.env = { ...process.env };
    process.env.HOME = this.path('home');
    this.store = new MemoryStore();
    this.repositories = new Repositories({ dir: this.path('gateway'), store: this.store });
    this.a = new Workspaces({ dir: this.path('a'), store: this.store });
    this.b = new Workspaces({ dir: this.path('b'), store: this.store });
  }

  async stop() {
    process.env = this.env;
    await Promise.all([this.a.close(), this.b.close()]);
    await removeFolder(this.root);
  }

  path(...parts: string[]) {
    return join(this.root, ...parts);
  }

  /** The repository's address on an https server that asks for no login. */
  async urlOf(repo: string) {
    const server = await (this.server ??= serveGit());
    Object.assign(process.env, server.env);
    return server.urlOf(repo);
  }

  /** A repository on `trunk`, with one commit if files are given. */
  repo(files?: Files, ...initOptions: string[]) {
    const repo = this.path(`repo-${++this.made}`);
    git(this.root, 'init', '--template=', '-b', 'trunk', ...initOptions, repo);
    if (files) commit(repo, files);
    return repo;
  }

  async imported(files: Files) {
    const { repo, base } = await this.repositories.import({ repo: this.repo(files) });
    return { repo, base, start: { base, changes: [] } as Revision };
  }

  /** Does a leaf's work on one machine, and returns the revision with that change on top. */
  async edit(from: Revision, edit: Files | ((dir: string) => void), machine = this.a) {
    const workspace = await machine.open(from);
    if (typeof edit === 'function') edit(workspace.dir);
    else write(workspace.dir, edit);
    const capture = await workspace.capture({ message: 'Edit' });
    await workspace.release();
    return { ...capture, base: from.base, changes: [...from.changes, capture.id] };
  }

  /** A program that leaves a mark when it runs. */
  tripwire(path: string) {
    write('/', { [path]: `#!/bin/sh\necho "$0" >> '${this.path('tripped')}'\nexit 1\n` });
    fs.chmodSync(path, 0o755);
    return path;
  }

  tripped() {
    const marks = this.path('tripped');
    return fs.existsSync(marks) ? fs.readFileSync(marks, 'utf8') : '';
  }

  /** Puts a `git` on the PATH that notes each command, and returns a reader that starts afresh. */
  recordGit() {
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const log = this.path('git.log');
    write(this.root, { 'bin/git': `#!/bin/sh\necho "$1" >> '${log}'\nexec '${real}' "$@"\n` });
    fs.chmodSync(this.path('bin/git'), 0o755);
    process.env.PATH = `${this.path('bin')}:${process.env.PATH}`;
    return () => {
      const commands = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean);
      fs.writeFileSync(log, '');
      return commands;
    };
  }
}

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Ada',
  GIT_AUTHOR_EMAIL: 'ada@example.com',
  GIT_COMMITTER_NAME: 'Ada',
  GIT_COMMITTER_EMAIL: 'ada@example.com',
};

export function git(cwd: string, ...args: string[]) {
  return execFileSync('git', args, {
    cwd,
    env: GIT_ENV,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trimEnd();
}

export function write(dir: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    if (content === null) {
      fs.rmSync(path, { recursive: true });
    } else {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, content);
    }
  }
}

export function commit(repo: string, files: Files) {
  write(repo, files);
  git(repo, 'add', '-A');
  git(repo, 'commit', '-m', 'Commit');
  return git(repo, 'rev-parse', 'HEAD');
}

/** Gives `trunk` that many commits, each of which rewrites the file `count`. */
export function addHistory(repo: string, length: number) {
  const input = Array.from({ length }, (_, n) => {
    const file = `M 100644 inline count\ndata <<END\n${n}\nEND\n`;
    return `commit refs/heads/trunk\ncommitter Ada <a@b> ${n + 1} +0000\ndata 1\nm\n${file}`;
  }).join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo, env: GIT_ENV, input });
  git(repo, 'reset', '--hard');
}

/** Everything under a folder: a file's bytes, a link's target, or a word for anything else. */
export function contents(dir: string, { withGit = false } = {}) {
  const found: Record<string, string> = {};
  const walk = (prefix: string) => {
    for (const entry of fs.readdirSync(join(dir, prefix), { withFileTypes: true })) {
      const name = prefix + entry.name;
      const path = join(dir, name);
      if (name === '.git' && !withGit) continue;
      if (entry.isSymbolicLink()) found[name] = `-> ${fs.readlinkSync(path)}`;
      else if (entry.isFile()) found[name] = fs.readFileSync(path, 'latin1');
      else if (!entry.isDirectory()) found[name] = '(special)';
      else if (fs.readdirSync(path).length === 0) found[name] = '(empty)';
      else walk(`${name}/`);
    }
  };
  walk('');
  return found;
}
