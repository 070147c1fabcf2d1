import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, jest } from '@jest/globals';
import { type Files, git, useWorld, write } from '../../test/git/world';
import { Changes } from './changes';
import { ChangeConflictError } from './errors';

const world = useWorld();

it('gives the same commit on a machine with other settings, at another time', async () => {
  const { start, base } = await world.imported({ a: '1' });
  const workspace = await world.a.open(start);
  write(workspace.dir, { a: '2' });
  const { id } = await workspace.capture({ message: 'Fix\0 é\n\ndone\n\ud800' });
  const revision = { base, changes: [id] };
  const first = await world.a.commitOf(revision);

  write(world.path('home'), {
    '.gitconfig': '[i18n]\ncommitEncoding=latin1\n[commit]\ngpgsign=true',
  });
  Object.assign(process.env, { TZ: 'Asia/Tokyo', LANG: 'tr_TR', GIT_AUTHOR_NAME: 'Someone' });
  const clock = jest.spyOn(Date, 'now').mockReturnValue(4e12);
  const { commit, dir } = await world.b.open(revision);
  clock.mockRestore();

  expect(commit).toBe(first);
  expect(git(dir, 'log', '-1', '--format=%an %cn %P %B')).toBe(
    `Echelon Echelon ${base} Fix é\n\ndone\n\ufffd`,
  );
});

it('makes one commit for each change that is not empty, in the order given', async () => {
  const { start, base } = await world.imported({ a: '1' });
  const x = await world.edit(start, { x: 'x' });
  const y = await world.edit(start, { y: 'y' });
  const nothing = await world.edit(start, {});

  const { dir } = await world.b.open({ base, changes: [y.id, nothing.id, x.id] });

  expect(git(dir, 'log', '--format=', '--name-only', `${base}..`)).toBe('x\ny');
  expect(await world.b.commitOf(nothing)).toBe(base);
});

type Edit = Files | ((dir: string) => void);
it.each<[string, Edit, Edit, string]>([
  ['two edits', { a: '2' }, { a: '3' }, 'a'],
  ['the same addition', { n: '1' }, { n: '1' }, 'n'],
  ['an edit of a deleted file', { a: null }, { a: '2' }, 'a'],
  [
    'an edit of a file whose mode changed',
    (dir) => chmodSync(join(dir, 'a'), 0o755),
    { a: '2' },
    'a',
  ],
  ['a file over a folder', { 'n/x': '1' }, { n: '1' }, 'n'],
  ['a folder over a file', { n: '1' }, { 'n/x/y': '1' }, 'n/x/y'],
  [
    'a file over a folder that gained a file',
    { 'd/new': '1' },
    (dir) => (write(dir, { d: null }), write(dir, { d: '1' })),
    'd',
  ],
])('refuses %s', async (_, firstEdit, secondEdit, path) => {
  const { start, base } = await world.imported({ a: '1', 'd/x': '1' });
  const first = await world.edit(start, firstEdit);
  const second = await world.edit(start, secondEdit);

  const commit = world.b.commitOf({ base, changes: [first.id, second.id] });

  await expect(commit).rejects.toThrow(ChangeConflictError);
  await expect(commit).rejects.toMatchObject({ change: second.id, paths: [path] });
});

it('refuses a change whose dependency was left out', async () => {
  const { start, base } = await world.imported({ a: '1' });
  const dependent = await world.edit(await world.edit(start, { b: '1' }), { b: '2' });
  await expect(world.b.commitOf({ base, changes: [dependent.id] })).rejects.toMatchObject({
    paths: ['b'],
  });
});

it('replays 1,000 changes in one process, and remembers every prefix', async () => {
  const { base } = await world.imported({ a: '1' });
  const version = { mode: '100644', blob: 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391' };
  async function* emptyBlob() {
    yield { size: 0, bytes: [] };
  }
  const stored = new Changes(world.store);
  const changes: string[] = [];
  for (let n = 0; n < 1000; n++) {
    changes.push(
      await stored.add('Add', [{ path: `${n % 30}/${n}`, old: null, new: version }], emptyBlob()),
    );
  }
  const commands = world.recordGit();

  await world.a.commitOf({ base, changes });
  expect(commands()).toEqual(['index-pack', 'ls-tree', 'fast-import']);
  const half = await world.a.commitOf({ base, changes: changes.slice(0, 500) });
  expect(commands()).toEqual([]);

  await world.b.commitOf({ base, changes: changes.slice(0, 250) });
  expect(await world.b.commitOf({ base, changes: changes.slice(0, 500) })).toBe(half);
  expect(git((await world.b.open({ base, changes })).dir, 'rev-list', '--count', 'HEAD')).toBe(
    '1001',
  );
});

it('recovers once a failing store is back', async () => {
  const result = await world.edit((await world.imported({ a: '1' })).start, { a: '2' });
  const read = jest.spyOn(world.store, 'read');
  const failOnce = () =>
    read.mockImplementationOnce(() => {
      throw new Error('Connection lost');
    });

  failOnce();
  await expect(world.b.commitOf(result)).rejects.toThrow('Connection lost');
  await world.b.listFiles(result.base);
  failOnce();
  await expect(world.b.commitOf(result)).rejects.toThrow('Connection lost');

  expect(await world.b.commitOf(result)).toBe(await world.a.commitOf(result));
});
