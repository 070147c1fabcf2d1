import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { commit, contents, git, useWorld, write } from '../../test/git/world';
import { Workspaces } from './workspaces';

const world = useWorld();

function onDisk(machine: string, kind: string) {
  const [folder = ''] = fs.readdirSync(world.path(machine));
  return fs.readdirSync(world.path(machine, folder)).filter((name) => name.startsWith(kind));
}

describe('a workspace', () => {
  it('holds what its dependency wrote on another machine, with read-only git', async () => {
    const first = await world.edit((await world.imported({ a: '1' })).start, { b: '2' }, world.a);

    const { dir, readable } = await world.b.open(first);

    expect(contents(dir)).toEqual({ a: '1', b: '2' });
    expect(git(dir, 'log', '--format=%s')).toBe('Edit\nCommit');
    const gitDir = git(dir, 'rev-parse', '--absolute-git-dir');
    const objects = fs.readFileSync(join(gitDir, 'objects/info/alternates'), 'utf8').trim();
    expect(readable).toEqual([gitDir, objects]);
    expect(gitDir.startsWith(dir)).toBe(false);
  });

  it('resumes from a checkpoint, more than once, with the edits uncommitted', async () => {
    const { start } = await world.imported({ a: '1', b: '1', '.gitignore': '*.log' });
    const first = await world.edit(start, { a: '2', b: null, 'new/c': '2' });
    const second = await world.edit(start, { d: '3' });
    const workspace = await world.b.open(start);

    await workspace.restore(first.id);
    expect(git(workspace.dir, 'status', '--porcelain')).toBe(' M a\n D b\n?? new/');
    expect((await workspace.capture({ message: 'Again' })).paths).toEqual(first.paths);

    write(workspace.dir, { stray: '', 'x.log': '' });
    await workspace.restore(second.id);
    expect(contents(workspace.dir)).toEqual({ a: '1', b: '1', d: '3', '.gitignore': '*.log' });
    expect(git(workspace.dir, 'rev-parse', 'HEAD')).toBe(workspace.commit);
  });

  it('puts back tracked files, again and again, and leaves all others', async () => {
    const tracked = { a: '1', 'b/é *': '1', c: '1', 'd/e': '1', f: '1', '.gitignore': '*.log' };
    const workspace = await world.a.open((await world.imported({ ...tracked, same: '1' })).start);
    const { dir } = workspace;
    const others = { stray: 'x', 'b/x.log': 'x' };
    write(dir, { a: '2', 'b/é *': null, c: null, 'c/inner': '2', d: null, same: '1', ...others });
    write(world.root, { 'outside/e': 'not ours' });
    fs.symlinkSync(world.path('outside'), join(dir, 'd'));
    fs.chmodSync(join(dir, 'f'), 0o755);
    fs.chmodSync(join(dir, 'b'), 0o555);

    expect(await workspace.putBackTracked()).toEqual(['a', 'b/é *', 'c', 'd/e', 'f']);
    expect(contents(dir)).toEqual({ ...tracked, same: '1', ...others });
    expect(contents(world.path('outside'))).toEqual({ e: 'not ours' });
    expect(git(dir, 'status', '--porcelain')).toBe('?? stray');

    write(dir, { a: '3' });
    expect(await workspace.putBackTracked()).toEqual(['a']);
    expect(await workspace.putBackTracked()).toEqual([]);
  });

  it('cannot be used, or given back twice, after its release', async () => {
    const { start } = await world.imported({ a: '1' });
    const workspace = await world.a.open(start);
    await workspace.release();
    await workspace.release();

    await expect(workspace.capture({ message: 'Late' })).rejects.toThrow('released');
    expect((await world.a.open(start)).dir).not.toBe((await world.a.open(start)).dir);
  });

  it("does a leaf's work in five git processes", async () => {
    const { start, base } = await world.imported({ a: '1' });
    const commands = world.recordGit();
    await world.edit(start, { a: '2' });
    commands();

    const workspace = await world.a.open(start);
    write(workspace.dir, { a: '3' });
    await workspace.capture({ message: 'Checkpoint' });
    const result = { base, changes: [(await workspace.capture({ message: 'Final' })).id] };
    await world.a.diff(start, result, 1000);
    await world.a.commitOf(result);

    expect(commands()).toEqual(['read-tree', 'status', 'status', 'fast-import', 'diff-tree']);
  });
});

describe('the pool', () => {
  it('reuses a workspace with nothing left of its last use', async () => {
    const files = { a: '1', kept: '1', 'src/b': '1', 'src/c': '1', '.gitignore': 'cache' };
    const { start } = await world.imported(files);
    const { dir, release } = await world.a.open(start);
    // Open, its inode cannot be used again. A hard link would change its ctime, which git compares.
    await using kept = await fs.promises.open(join(dir, 'kept'));
    write(dir, { a: '2', 'src/b': null, 'src/b/x': '', 'cache/deep/x': '', '.git': null });
    git(dir, 'init');
    git(dir, 'init', 'src');
    execFileSync('mkfifo', [join(dir, 'src/pipe')]);
    fs.chmodSync(join(dir, 'src/c'), 0o444);
    for (const folder of ['cache/deep', 'cache', 'src']) fs.chmodSync(join(dir, folder), 0o500);
    await release();

    const next = await world.a.open(start);

    expect(next.dir).toBe(dir);
    expect(contents(dir)).toEqual(files);
    expect(fs.statSync(join(dir, 'kept')).ino).toBe((await kept.stat()).ino);
    for (const name of ['src', 'src/c'])
      expect(fs.statSync(join(dir, name)).mode & 0o200).toBe(0o200);
    expect(git(dir, 'rev-parse', 'HEAD')).toBe(start.base);
  });

  it('starts afresh when a workspace cannot be reset', async () => {
    const { start } = await world.imported({ a: '1' });
    const { dir, release } = await world.a.open(start);
    write(world.root, { 'elsewhere/precious': 'p' });
    fs.rmSync(dir, { recursive: true });
    fs.symlinkSync(world.path('elsewhere'), dir);
    await release();

    expect(contents((await world.a.open(start)).dir)).toEqual({ a: '1' });
    expect(contents(world.path('elsewhere'))).toEqual({ precious: 'p' });
  });

  it("shows one repository nothing of another's", async () => {
    const first = await world.imported({ secret: 's', same: '1' });
    const second = await world.imported({ other: 'o', same: '1' });
    await world.edit(first.start, { more: 's' });

    const { dir } = await world.a.open(second.start);

    expect(contents(dir)).toEqual({ other: 'o', same: '1' });
    expect(() => git(dir, 'cat-file', '-e', first.base)).toThrow();
  });

  it('lands sixteen leaves that finish together, despite stale index locks', async () => {
    const { start, base, repo } = await world.imported({ a: '1' });
    const stale = await world.a.open(start);
    write(dirname(stale.dir), { 'view/index.lock': '', 'own/index.lock': '' });
    await stale.release();

    const names = Array.from({ length: 16 }, (_, n) => `leaf-${n}`);
    const leaves = await Promise.all(names.map((name) => world.edit(start, { [name]: name })));
    await Promise.all(leaves.map((leaf) => world.a.commitOf(leaf)));
    await world.b.deliver(
      { base, changes: leaves.map(({ id }) => id) },
      { repo, branch: 'echelon/x' },
    );

    expect(git(repo, 'ls-tree', '--name-only', 'echelon/x').split('\n')).toEqual(
      ['a', ...names].sort(),
    );
  });

  it('keeps sixteen idle workspaces and eight idle caches, and whatever is in use', async () => {
    const { start, repo } = await world.imported({ a: '0' });
    const opened = await Promise.all(Array.from({ length: 20 }, () => world.a.open(start)));
    await Promise.all(opened.slice(1).map((workspace) => workspace.release()));
    for (let n = 1; n <= 10; n++) {
      commit(repo, { a: `${n}` });
      await world.a.listFiles((await world.repositories.import({ repo })).base);
    }

    expect(onDisk('a', 'workspace')).toHaveLength(17);
    expect(onDisk('a', 'cache')).toHaveLength(9);
    expect(git(opened[0]!.dir, 'show', 'HEAD:a')).toBe('0');
  });
});

it('shares a folder: it clears what dead processes left, and removes its own part on close', async () => {
  const { start } = await world.imported({ a: '1' });
  const { dir } = await world.a.open(start);
  const [live = ''] = fs.readdirSync(world.path('a'));
  const [host] = live.split('-');
  const kept = [live, `${host}-${process.ppid}-1-abcdef`, '00000000-1-1-recent', 'not-ours'];
  const dead = [`${host}-${spawnSync('true').pid}-1-abcdef`, `${host}-${process.pid}-1-abcdef`];
  for (const name of [...kept, ...dead, '00000000-1-1-silent'])
    write(world.path('a', name), { x: '' });
  fs.utimesSync(world.path('a/00000000-1-1-silent'), 1000, 1000);

  const neighbour = new Workspaces({ dir: world.path('a'), store: world.store });
  expect((await neighbour.open(start)).dir).not.toBe(dir);
  await neighbour.close();

  expect(fs.readdirSync(world.path('a')).sort()).toEqual(kept.sort());
  await expect(neighbour.open(start)).rejects.toThrow('closed');
});
