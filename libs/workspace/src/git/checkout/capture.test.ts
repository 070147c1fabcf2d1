import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { contents, git, useWorld, write } from '../../../test/git/world';

const world = useWorld();

it('carries awkward names, bytes, modes and links to another machine', async () => {
  const { start } = await world.imported({
    old: 'o',
    'run.sh': 'r',
    link: 'l',
    '.gitignore': '*.log',
  });
  const names = ['with space', 'é/日本', '"quoted" \\', 'new\nline', '-dash', ':(top)*', ' '];
  const files = {
    ...Object.fromEntries(names.map((name) => [name, name])),
    crlf: 'a\r\nb\r\n',
    empty: '',
    binary: randomBytes(1_200_000),
  };
  let expected = {};

  const result = await world.edit(start, (dir) => {
    write(dir, { ...files, link: null });
    renameSync(join(dir, 'old'), join(dir, 'moved'));
    chmodSync(join(dir, 'run.sh'), 0o755);
    symlinkSync('../outside', join(dir, 'link'));
    expected = contents(dir);
    write(dir, { 'debug.log': 'ignored' });
  });

  const { dir } = await world.b.open(result);
  expect(result.paths.toSorted()).toEqual(
    [...Object.keys(files), 'link', 'moved', 'old', 'run.sh'].sort(),
  );
  expect(contents(dir)).toEqual(expected);
  expect(git(dir, 'ls-tree', 'HEAD', 'run.sh')).toMatch(/^100755/);
  expect(git(dir, 'status', '--porcelain')).toBe('');
});

// APFS holds no such names.
if (process.platform === 'linux') {
  it('carries a name that is not UTF-8', async () => {
    const { start } = await world.imported({ a: '1' });
    const result = await world.edit(start, (dir) =>
      writeFileSync(Buffer.from(`${dir}/caf\xe9`, 'latin1'), 'x'),
    );
    const { dir } = await world.b.open(result);
    expect(git(dir, '-c', 'core.quotePath', 'ls-files')).toBe('a\n"caf\\351"');
    expect(git(dir, 'status', '--porcelain')).toBe('');
  });
}

it('leaves untouched files, pointers and gitlinks alone, whatever the attributes say', async () => {
  const files = { crlf: 'a\r\n', lf: 'a\n', id: '$Id$', 'big.bin': 'version https://git-lfs\n' };
  const repo = world.repo(files);
  const gitlink = '1'.repeat(40);
  write(repo, {
    '.gitattributes':
      '* text eol=crlf ident -diff\n*.bin filter=lfs\nlf working-tree-encoding=UTF-16',
  });
  git(repo, 'add', '.gitattributes');
  git(repo, 'update-index', '--add', '--cacheinfo', `160000,${gitlink},module`);
  git(repo, 'commit', '-m', 'Attributes');
  const { base } = await world.repositories.import({ repo });
  const start = { base, changes: [] };

  const result = await world.edit(start, (dir) => {
    expect(contents(dir)).toMatchObject(files);
    for (const name of Object.keys(files)) utimesSync(join(dir, name), 1000, 1000);
    write(dir, { module: null, added: 'b\r\n' });
  });

  const { commit } = await world.b.deliver(result, { repo, branch: 'echelon/x' });
  expect(git(repo, 'diff', '--name-only', base, commit)).toBe('added');
  expect((await world.b.diff(start, result, 1000)).patch).toContain('+b\r\n');
});

it('takes the files of nested repositories as plain files', async () => {
  const { start } = await world.imported({
    'was-file': 'f',
    'was-file-too': 'f',
    '.gitignore': '*.log',
  });
  const nested = ['app', 'app/inner', 'was-file', 'was-file-too'];

  const result = await world.edit(start, (dir) => {
    write(dir, { 'was-file': null, 'was-file-too': null, 'app/x.log': 'ignored' });
    for (const folder of nested) {
      write(dir, { [`${folder}/a`]: folder });
      git(join(dir, folder), 'init');
    }
    git(dir, 'init', 'hollow');
    for (const folder of ['app/inner', 'was-file']) {
      git(join(dir, folder), 'commit', '--allow-empty', '-m', 'Nested');
    }
  });

  expect(contents((await world.b.open(result)).dir)).toEqual({
    '.gitignore': '*.log',
    ...Object.fromEntries(nested.map((folder) => [`${folder}/a`, folder])),
  });
});

it('follows no link, and waits on no pipe, that stands where tracked files were', async () => {
  const { start } = await world.imported({ 'docs/a': '1', pipe: 'p' });
  write(world.root, { 'outside/a': 'not for the repository' });

  const result = await world.edit(start, (dir) => {
    write(dir, { docs: null, pipe: null });
    symlinkSync(world.path('outside'), join(dir, 'docs'));
    execFileSync('mkfifo', [join(dir, 'pipe')]);
  });

  expect(contents((await world.b.open(result)).dir)).toEqual({
    docs: `-> ${world.path('outside')}`,
  });
  expect(contents((await world.a.open(start)).dir)).toEqual({ 'docs/a': '1', pipe: 'p' });
  expect(contents(world.path('outside'))).toEqual({ a: 'not for the repository' });
});

it('drops what keep turns down, what then has no room, and what git would not check out', async () => {
  const { start, base } = await world.imported({ mine: '1', theirs: '1', file: '1' });
  const workspace = await world.a.open(start);
  write(workspace.dir, { mine: '2', theirs: '2', file: null, 'file/a': '2', 'git~1/config': '' });

  const capture = await workspace.capture({
    message: 'Edit',
    keep: (path) => !['theirs', 'file'].includes(path),
  });

  expect(capture).toMatchObject({
    paths: ['mine'],
    dropped: ['file', 'file/a', 'git~1/config', 'theirs'],
  });
  const { dir } = await world.b.open({ base, changes: [capture.id] });
  expect(contents(dir)).toEqual({ mine: '2', theirs: '1', file: '1' });
});

it('is not misled by what commands do with git, or with .git', async () => {
  const { start } = await world.imported({ a: '1', b: '1' });
  const result = await world.edit(start, (dir) => {
    write(dir, { a: '2' });
    git(dir, 'commit', '-am', 'Of my own accord');
    write(dir, { '.git': null, b: '2' });
    git(dir, 'init');
    git(dir, 'config', 'core.fsmonitor', world.tripwire(world.path('monitor')));
  });

  expect(result.paths).toEqual(['a', 'b']);
  expect(world.tripped()).toBe('');
});

it('sees an edit that is undone after a checkpoint', async () => {
  const workspace = await world.a.open((await world.imported({ a: '1' })).start);
  write(workspace.dir, { a: '2', b: '2' });
  expect((await workspace.capture({ message: 'One' })).paths).toEqual(['a', 'b']);
  write(workspace.dir, { a: '1', b: null });
  expect((await workspace.capture({ message: 'Two' })).paths).toEqual([]);
});

it('stores nothing if a file changes while it is read', async () => {
  const workspace = await world.a.open((await world.imported({ a: '1' })).start);
  write(workspace.dir, { a: '2', b: '2' });
  const keep = (path: string) => (path === 'b' && write(workspace.dir, { a: '3' }), true);

  await expect(workspace.capture({ message: 'Torn', keep })).rejects.toThrow('a changed while');
  expect(world.store.objects.size).toBe(1);
});
