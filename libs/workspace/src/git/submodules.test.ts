import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { serveGit } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { commit, contents, git, useWorld, write } from '../../test/git/world';

const world = useWorld();

const FILES = {
  'app.txt': 'app',
  'vendor/é lib/lib.txt': 'lib',
  'vendor/é lib/in/deep.txt': 'deep',
};
const LIB = 'vendor/é lib';

/** Records the other repository's HEAD as a submodule, and checks nothing out. */
function link(repo: string, path: string, other: string, url = `../${basename(other)}`, more = '') {
  const entry = `[submodule "my \\"${path}\\""]\r\n\tpath = ${path}\r\n\turl = ${url}\r\n${more}`;
  write(repo, { '.gitmodules': `# Saved on Windows\r\n${entry}` });
  fs.mkdirSync(join(repo, path), { recursive: true });
  git(
    repo,
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${git(other, 'rev-parse', 'HEAD')},${path}`,
  );
  commit(repo, {});
}

/** Three repositories, each a submodule of the one before, and each since moved on. */
function family() {
  const deep = world.repo({ 'deep.txt': 'deep' });
  const lib = world.repo({ 'lib.txt': 'lib', '.gitignore': '*.o' });
  const app = world.repo({ 'app.txt': 'app' });
  link(lib, 'in', deep);
  link(app, LIB, lib);
  for (const repo of [deep, lib]) commit(repo, { later: '' });
  return { app, lib, deep };
}

function initialised() {
  const { app, lib, deep } = family();
  git(app, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
  for (const repo of [lib, deep]) fs.rmSync(repo, { recursive: true });
  return app;
}

const filesIn = (dir: string) =>
  Object.fromEntries(Object.entries(contents(dir)).filter(([path]) => !path.includes('.git')));

async function open(repo: string) {
  const { base, notices } = await world.repositories.import({ repo });
  const start = { base, changes: [] };
  const workspace = await world.a.open(start);
  return { ...workspace, start, notices, files: filesIn(workspace.dir) };
}

describe('importing', () => {
  it.each<[string, () => string | Promise<string>]>([
    ['the checkout', initialised],
    ['the module store', (app = initialised()) => (git(app, 'submodule', 'deinit', '--all'), app)],
    [
      'the store of the main worktree',
      () => (git(initialised(), 'worktree', 'add', '../side'), world.path('side')),
    ],
    ['paths beside the repository', () => family().app],
    [
      "paths beside the repository's remote",
      () => (git(world.root, 'clone', family().app, 'far/away'), world.path('far/away')),
    ],
    ['URLs beside its URL', () => world.urlOf(family().app)],
  ])('takes nested submodules at their recorded commits from %s', async (_, prepare) => {
    const { files, notices } = await open(await prepare());

    expect(files).toEqual(FILES);
    expect(notices).toEqual([]);
  });

  it('leaves out edits and later commits in a checkout, says so, and changes nothing', async () => {
    const app = initialised();
    commit(join(app, LIB, 'in'), { 'deep.txt': 'committed' });
    write(app, { [`${LIB}/lib.txt`]: 'edited' });
    const before = contents(app, { withGit: true });

    const { files, notices } = await open(app);

    expect(files).toEqual(FILES);
    expect(notices).toEqual([`Uncommitted edits in submodules are not included: ${LIB}.`]);
    expect(contents(app, { withGit: true })).toEqual(before);
  });

  it('stores each once, for later runs on other bases', async () => {
    const { app, lib, deep } = family();
    await open(await world.urlOf(app));
    for (const repo of [lib, deep]) fs.rmSync(repo, { recursive: true });
    commit(app, { 'app.txt': 'newer' });

    expect((await open(await world.urlOf(app))).files).toEqual({ ...FILES, 'app.txt': 'newer' });
    expect(world.store.puts).toBe(4);
    expect(fs.readdirSync(world.path('gateway'))).toEqual([]);
  });

  it('uses the login of a remote for its submodules, and reads no local path for it', async () => {
    const server = await serveGit({ login: 'ada:made-up' });
    Object.assign(process.env, server.env);
    const at = (repo: string) => server.urlOf(repo, 'ada:made-up');
    const prying = world.repo();
    const hidden = world.repo({ secret: '' });
    link(prying, 'loot', hidden, hidden);

    expect((await open(at(family().app))).files).toEqual(FILES);
    expect(await open(at(prying))).toMatchObject({
      files: { loot: '(empty)' },
      notices: [expect.stringMatching(/loot.*clone the repository.*Only a local repository/)],
    });
  });

  it('says how to get one that is missing, and has it on the same base once that is done', async () => {
    const { app, deep } = family();
    fs.renameSync(deep, world.path('away'));

    const first = await open(app);
    await first.release();
    fs.renameSync(world.path('away'), deep);
    const second = await open(app);

    expect(first.notices).toEqual([
      expect.stringMatching(/vendor\/é lib\/in could not be imported.*git submodule update --init/),
    ]);
    expect(first.files).toMatchObject({ [`${LIB}/lib.txt`]: 'lib', [`${LIB}/in`]: '(empty)' });
    expect(second).toMatchObject({ dir: first.dir, notices: [], files: FILES });
  });

  it.each<[string, (lib: string) => [url: string, more?: string]]>([
    ['gives no URL', () => ['']],
    ['update = none', (lib) => [lib, 'update = none']],
    ['never have been pushed', () => [`file://${world.repo({ other: '' })}`]],
  ])('gives the reason "%s"', async (reason, entryFor) => {
    const [app, lib] = [world.repo(), world.repo({ a: '1' })];
    link(app, 'lib', lib, ...entryFor(lib));

    expect((await open(app)).notices).toEqual([expect.stringContaining(reason)]);
  });

  it('reads a .gitmodules that starts with a byte-order mark', async () => {
    const { app } = family();
    commit(app, { '.gitmodules': `\uFEFF${fs.readFileSync(join(app, '.gitmodules'))}` });

    expect((await open(app)).files).toEqual(FILES);
  });

  it('stops at 500, however many a few commits name', async () => {
    let repo = world.repo({ a: '1' });
    await world.repositories.import({ repo });
    for (const count of [30, 20]) {
      const linked = git(repo, 'rev-parse', 'HEAD');
      repo = world.repo();
      const entries = Array.from({ length: count }, (_, n) => `160000,${linked},m${n}`);
      git(repo, 'update-index', '--add', ...entries.flatMap((entry) => ['--cacheinfo', entry]));
      git(repo, 'commit', '-m', 'Many');
      await world.repositories.import({ repo });
    }

    const { files, notices } = await open(repo);

    expect(Object.values(files).filter((text) => text === '1')).toHaveLength(480);
    expect(notices.join()).toContain('Only 500 submodules');
  });
});

describe('a workspace', () => {
  it('shows git a clean checkout whose submodules are set up', async () => {
    const { app, deep } = family();
    const { dir } = await open(app);

    expect(git(dir, 'status', '--porcelain')).toBe('');
    expect(git(dir, 'submodule', 'update', '--init', '--recursive')).toBe('');
    expect(git(dir, 'submodule', 'status', '--recursive')).toMatch(/^ \w+ vendor.*\n \w+ .*\/in/);
    expect(git(join(dir, LIB, 'in'), 'rev-parse', 'HEAD')).toBe(git(deep, 'rev-parse', 'HEAD^'));
  });

  it('drops every change inside one, and delivers the gitlink', async () => {
    const { app, deep } = family();
    fs.rmSync(deep, { recursive: true });
    const { start } = await open(app);
    const inside = { '.gitignore': '*.o\n', 'in/new': '', 'lib.txt': null };

    const result = await world.edit(start, (dir) => {
      write(join(dir, LIB), { ...inside, 'ignored.o': '' });
      write(dir, { 'app.txt': 'changed' });
    });

    expect(result.dropped).toEqual(Object.keys(inside).map((path) => `${LIB}/${path}`));
    await world.b.deliver(result, { repo: app, branch: 'echelon/x' });
    expect(git(app, 'diff', '--name-only', 'HEAD', 'echelon/x')).toBe('app.txt');
    git(app, 'fsck', '--connectivity-only');
  });

  it('has them after a checkpoint is restored, and puts them back between checks', async () => {
    const { start, dir, restore, putBackTracked, capture } = await open(family().app);

    await restore((await world.edit(start, { new: 'n' }, world.b)).id);
    write(dir, { [`${LIB}/in/deep.txt`]: 'fake' });

    expect(await putBackTracked()).toEqual([`${LIB}/in/deep.txt`]);
    expect(filesIn(dir)).toEqual({ ...FILES, new: 'n' });
    expect(await capture({ message: 'Edit' })).toMatchObject({ paths: ['new'], dropped: [] });
  });

  it('is reused with only the altered files written again, and no planted program run', async () => {
    const { app } = family();
    const first = await open(app);
    const [kept, altered] = [join(first.dir, LIB, 'lib.txt'), join(first.dir, LIB, 'in/deep.txt')];
    // A second name keeps the inode from being used again, should the file be written anew.
    fs.linkSync(kept, world.path('kept'));
    const { atime, mtime } = fs.statSync(altered);
    write(join(first.dir, LIB), { 'in/deep.txt': 'fake', 'stale.o': '', '.git': null });
    fs.utimesSync(altered, atime, mtime);
    git(join(first.dir, LIB), 'init');
    git(join(first.dir, LIB), 'config', 'core.fsmonitor', world.tripwire(world.path('monitor')));
    await first.capture({ message: 'Edit' });
    await first.release();

    const second = await open(app);

    expect(second).toMatchObject({ dir: first.dir });
    expect(second.files).toEqual(FILES);
    expect(fs.statSync(kept).ino).toBe(fs.statSync(world.path('kept')).ino);
    expect(git(second.dir, 'status', '--porcelain')).toBe('');
    expect(world.tripped()).toBe('');
  });

  it.each([true, false])('leaves nothing of them to another repository (had: %s)', async (had) => {
    const { app, lib } = family();
    if (!had) fs.rmSync(lib, { recursive: true });
    await (await open(app)).release();

    expect((await open(world.repo({ other: 'o' }))).files).toEqual({ other: 'o' });
  });
});
