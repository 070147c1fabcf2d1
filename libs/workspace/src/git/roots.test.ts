import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from '@jest/globals';
import { commit, git, useWorld, write } from '../../test/git/world';
import { Repositories, Roots } from '.';

const world = useWorld();
let root: string, app: string, outside: string;

beforeEach(() => {
  outside = world.repo({ secret: 'hidden' });
  [root, app] = [world.path('root'), world.path('root/app')];
  fs.mkdirSync(root);
  fs.renameSync(world.repo({ a: '1' }), app);
});

const load = (repo: string, allowedRoots = [root]) =>
  new Repositories({
    ...{ dir: world.path('gateway'), store: world.store },
    access: { allowedRoots, credentials: new Map() },
  }).import({ repo });

function link(target: string, path: string) {
  fs.rmSync(path, { recursive: true, force: true });
  fs.symlinkSync(target, path);
  return path;
}

function borrow(repo: string, from: string) {
  write(repo, { '.git/objects/info/alternates': `${from}/.git/objects\n` });
  return repo;
}

it('reads what stays inside: a worktree, a shared clone, linked hooks, and a root that is a link', async () => {
  git(app, 'worktree', 'add', '../side');
  git(root, 'clone', '--shared', app, 'shared');
  link(outside, join(app, '.git/hooks'));
  const alias = link(root, world.path('alias'));

  for (const name of ['app', 'side', 'shared']) {
    expect((await load(join(alias, name), [alias])).base).toBe(git(app, 'rev-parse', 'HEAD'));
  }
});

it.each<[string, () => string]>([
  ['is outside', () => outside],
  ['is outside', () => world.path('missing')],
  ['is outside', () => `${app}/../..${outside.slice(world.root.length)}`],
  ['is outside', () => (fs.renameSync(outside, `${root}-2`), `${root}-2`)],
  ['is outside', () => link(outside, join(root, 'link'))],
  ['by its work tree', () => (git(world.root, 'init'), root)],
  ['by its git dir', () => (write(root, { 'b/.git': `gitdir: ${outside}/.git` }), `${root}/b`)],
  ['by its git dir', () => (git(outside, 'worktree', 'add', `${root}/b`), `${root}/b`)],
  ['by its git dir', () => (write(app, { '.git/commondir': `${outside}/.git` }), app)],
  ['by its alternates', () => borrow(app, outside)],
  ['by its alternates', () => (git(root, 'init', 'b'), borrow(`${root}/b`, borrow(app, outside)))],
  ['by a symbolic link', () => (link(`${outside}/.git/objects`, `${app}/.git/objects`), app)],
  [
    'by a symbolic link',
    () => (link(world.path('new'), `${app}/.git/logs/refs/heads/echelon`), app),
  ],
  ['by an include', () => (git(app, 'config', 'include.path', `${outside}/.git/config`), app)],
])('refuses a path that %s (%#), and stores nothing', async (reason, prepare) => {
  await expect(load(prepare())).rejects.toMatchObject({
    field: 'repo',
    message: expect.stringMatching(new RegExp(`${reason}.*allowedRoots`)),
  });
  expect(world.store.puts).toBe(0);
});

it('refuses every path where there are no roots', async () => {
  await expect(load(app, [])).rejects.toThrow('reads no repository by its path');
});

it.each<[string, () => string | void]>([
  ['its path', () => outside],
  ['a file URL', () => `file://${outside}`],
  ['a relative URL', () => `../..${outside.slice(world.root.length)}`],
  ['its checkout', () => write(app, { 'lib/.git': `gitdir: ${outside}/.git` })],
  [
    'its store',
    () => void git(root, 'clone', '--bare', '--shared', outside, 'app/.git/modules/lib'),
  ],
])('leaves out a submodule that leads outside by %s', async (_, prepare) => {
  const head = git(outside, 'rev-parse', 'HEAD');
  fs.mkdirSync(join(app, 'lib'));
  git(app, 'update-index', '--add', '--cacheinfo', `160000,${head},lib`);
  const url = prepare() ?? outside;
  commit(app, { '.gitmodules': `[submodule "lib"]\npath = lib\nurl = ${url}\n` });

  const outcome = await load(app).then(({ notices }) => notices.join(), String);

  expect(outcome).toContain('allowedRoots');
  expect((await world.store.describe([`base/${head}`])).size).toBe(0);
});

it('delivers nothing to a repository that has since been pointed outside', async () => {
  const { base } = await load(app);
  const result = await world.edit({ base, changes: [] }, { a: '2' });
  fs.renameSync(join(app, '.git'), world.path('moved.git'));
  write(app, { '.git': `gitdir: ${world.path('moved.git')}` });

  const target = { repo: app, branch: 'echelon/x', roots: new Roots([root]) };

  await expect(world.a.deliver(result, target)).rejects.toThrow('leads out');
  expect(git(app, 'branch', '--list', 'echelon/*')).toBe('');
});
