import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { serveGit, tempDir } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { filesOn, git, makeRepository, writeFiles } from './support/repository';
import { leaf, told, useStack } from './support/stack';

const server = await serveGit();
const stack = useStack({ env: server.env });
const oneLeaf = { root: { children: [leaf('a')] } };

const revision = (path, name) => git(path, 'rev-parse', name).trim();
const changedOn = ({ repo, base, branch }) =>
  git(repo, 'diff', '--name-only', '-z', base, branch).split('\0').filter(Boolean);

/** A program that leaves a mark and then never ends. */
function blockingProgram() {
  const path = join(tempDir(), 'program');
  writeFileSync(path, `#!/bin/sh\ntouch ${path}.ran\nexec sleep 200\n`, { mode: 0o755 });
  return { path, hasRun: () => existsSync(`${path}.ran`) };
}

function snapshot(path) {
  const files = readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !/\.git\/(objects|(logs\/)?refs\/heads\/echelon)\//.test(file));
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, 'hex')]));
}

it('leaves hooks, stash, index and files byte for byte, and says what it left out', async () => {
  const { path } = makeRepository({ 'kept.txt': 'committed\n' });
  writeFiles(path, { 'kept.txt': 'stashed\n' });
  git(path, 'stash');
  writeFiles(path, { 'staged.txt': 'staged\n' });
  git(path, 'add', 'staged.txt');
  writeFiles(path, { 'kept.txt': 'unstaged\n' });
  const witness = join(tempDir(), 'a-hook-ran');
  for (const hook of [
    'reference-transaction',
    'pre-receive',
    'post-checkout',
    'post-index-change',
  ]) {
    writeFiles(path, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${witness}\n` });
    chmodSync(join(path, '.git/hooks', hook), 0o755);
  }
  const before = snapshot(path);

  const run = await stack.run(oneLeaf, { repo: path });

  expect(snapshot(path)).toEqual(before);
  expect(existsSync(witness)).toBe(false);
  expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'committed\n' });
  expect(run.notices).toEqual([expect.stringMatching(/uncommitted/i)]);
});

it('starts from the default branch whatever it is called, or from the ref asked for', async () => {
  const { path, head: decoy, commit } = makeRepository({}, 'trunk');
  git(path, 'branch', 'main');
  const trunk = commit({ 'trunk.txt': 'trunk\n' });
  const tips = (...refs) =>
    git(path, 'rev-parse', ...refs)
      .trim()
      .split('\n');

  const fromHead = await stack.run(oneLeaf, { repo: path });
  const fromMain = await stack.run(oneLeaf, { repo: path, ref: 'main' });

  expect(tips(`${fromHead.branch}^`, `${fromMain.branch}^`)).toEqual([trunk, decoy]);
  expect(tips('trunk', 'main', fromHead.branch)).toEqual([trunk, decoy, fromHead.commit]);
  expect(git(path, 'fsck', '--strict')).toBe('');
});

it('makes a new repository when none is named', async () => {
  const run = await stack.run(oneLeaf, { repo: undefined });

  expect(filesOn(run)).toEqual({ 'a.txt': 'a\n' });
});

it('pushes nothing to a URL, and offers the branch as a bundle', async () => {
  const remote = makeRepository({ 'kept.txt': 'kept\n' });
  const run = await stack.run(oneLeaf, { repo: server.urlOf(remote.path) });
  expect(git(remote.path, 'branch', '--list', 'echelon/*')).toBe('');

  const bundle = join(tempDir(), 'result.bundle');
  writeFileSync(bundle, Buffer.from(await (await stack.client.bundle(run.id)).arrayBuffer()));
  git(remote.path, 'fetch', bundle, `${run.branch}:${run.branch}`);

  expect(filesOn({ ...run, repo: remote.path })).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'kept\n' });
});

it('refuses a repository that could not take the branch, before any model call', async () => {
  const { path } = makeRepository();
  git(path, 'branch', 'echelon');

  await expect(stack.submit(oneLeaf, { repo: path })).rejects.toMatchObject({
    problem: { errors: [{ field: 'repo', message: expect.stringMatching(/branch -m echelon/) }] },
  });
  expect(stack.mock.calls).toEqual([]);
});

it('keeps finished work when the branch cannot be made, and delivers it on a retry', async () => {
  const { path } = makeRepository();
  const block = () => void git(path, 'branch', '--force', 'echelon');
  // The model is first called after the import, and long before the delivery.
  const stuck = await stack.run(oneLeaf, { repo: path }, { reply: block });
  expect(stuck.attention).toMatchObject([{ kind: 'stuck', nodeId: 'root' }]);
  const calls = stack.mock.calls.length;

  git(path, 'branch', '-m', 'echelon', 'renamed');
  await stack.client.answer(stuck.id, stuck.attention[0].id, { action: 'retry' });

  expect(filesOn(await stack.atRest(stuck.id))).toEqual({ 'a.txt': 'a\n' });
  expect(stack.mock.calls).toHaveLength(calls);
});

it('carries any text through prompts, output and names', async () => {
  const prompt = "Nul \u0000, half a pair \ud83d, '); DROP TABLE runs; -- and </request>";
  const name = "-rf it's $(é).txt";
  const run = await stack.run({
    prompt,
    root: {
      children: [
        {
          key: 'a',
          title: 'Odd \u0000 title',
          checks: ["printf 'a\\0b\\377'"],
          attempts: [{ run: ["printf 'a\\0b\\377'"], write: { [name]: 'x\r\n' } }],
        },
      ],
    },
  });

  expect(run.prompt).toBe(prompt);
  expect(filesOn(run)).toEqual({ [name]: 'x\r\n' });
});

describe('submodules', () => {
  const submodule = (path, ...args) =>
    git(path, '-c', 'protocol.file.allow=always', 'submodule', ...args);

  function nested(text) {
    const [app, lib, deep] = [{}, {}, { 'data.txt': text }].map((files) => makeRepository(files));
    submodule(lib.path, 'add', deep.path, 'deep');
    lib.commit({});
    submodule(app.path, 'add', lib.path, 'vendor/lib');
    app.commit({});
    return { app, lib, deep };
  }
  const data = 'vendor/lib/deep/data.txt';

  it('are in every workspace, nested too, and no leaf can change them', async () => {
    const { app, lib, deep } = nested('recorded\n');
    submodule(app.path, 'update', '--init', '--recursive');
    for (const { path } of [lib, deep]) rmSync(path, { recursive: true });
    const read = `git submodule update --init --recursive && grep -x recorded ${data}`;
    // Each check spoils its workspace for whoever gets it next.
    const checks = [`${read} && echo spoiled > ${data}`, `${read} && rm -r vendor`];
    const copy = { run: [`cp ${data} copy.txt`] };
    const children = [
      {
        key: 'a',
        owns: ['copy.txt', 'vendor'],
        checks,
        attempts: [{ run: [`echo x > ${data}`] }, copy],
      },
      leaf('b', { checks, dependsOn: ['a'] }),
    ];

    const run = await stack.run({ root: { checks, children } }, { repo: app.path });

    expect(run).toMatchObject({ status: 'succeeded', notices: [] });
    expect(run.nodes.slice(1).map(({ attempts }) => attempts)).toEqual([2, 1]);
    expect(told(stack.calls('exec', 'root/a').at(-1))).toContain(
      `${data}. Those changes were undone`,
    );
    expect(told(stack.calls('plan')[0])).toMatch(/cannot change.*<submodules>\\nvendor\/lib\\n/);
    expect(changedOn(run)).toEqual(['b.txt', 'copy.txt']);
    expect(git(app.path, 'show', `${run.branch}:copy.txt`)).toBe('recorded\n');
    expect(git(app.path, 'status', '--porcelain')).toBe('');
  });

  it('are named up front, with the fix, when they cannot be had', async () => {
    const { app, deep } = nested('lost\n');
    rmSync(deep.path, { recursive: true });

    const { id, notices } = await stack.submit(oneLeaf, { repo: app.path });

    expect(notices).toEqual([expect.stringMatching(/vendor\/lib\/deep .*submodule update --init/)]);
    expect(changedOn(await stack.atRest(id))).toEqual(['a.txt']);
  });
});

it('passes LFS pointers on unchanged, and says up front that it sees only those', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'ab'.repeat(32)}\nsize 9\n`;
  const files = {
    '.gitattributes': '*.bin filter=lfs -text\n',
    'a.bin': pointer,
    'b.bin': pointer,
  };
  const { path } = makeRepository(files);
  const filter = blockingProgram();
  git(path, 'config', 'filter.lfs.process', filter.path);
  git(path, 'config', 'filter.lfs.required', 'true');
  const attempts = [{ run: ['touch a.bin; mv b.bin c.bin'] }];
  const children = [{ key: 'a', owns: ['b.bin', 'c.bin'], checks: ['grep oid a.bin'], attempts }];

  const { id, notices } = await stack.submit({ root: { children } }, { repo: path });

  expect(notices).toEqual([expect.stringMatching(/LFS.*only the pointers/)]);
  expect(filesOn(await stack.atRest(id))).toEqual({
    ...files,
    'b.bin': undefined,
    'c.bin': pointer,
  });
  expect(told(stack.calls('plan')[0])).toContain('Git LFS');
  expect(filter.hasRun()).toBe(false);
});

describe('a prompt', () => {
  it('for a signature never comes, and the run says that its commits are unsigned', async () => {
    const { path } = makeRepository();
    const signer = blockingProgram();
    git(path, 'config', 'commit.gpgsign', 'true');
    git(path, 'config', 'gpg.program', signer.path);

    const run = await stack.run(oneLeaf, { repo: path });

    expect(run.notices).toEqual([expect.stringContaining('commits are unsigned')]);
    expect(git(path, 'cat-file', 'commit', run.branch)).not.toContain('gpgsig');
    expect(signer.hasRun()).toBe(false);
  });

  it('for a password refuses the repository, and leaves out a submodule', async () => {
    const url = (await serveGit({ login: 'ada:made-up' })).urlOf('/app.git');
    const asker = blockingProgram();
    writeFiles(stack.env.HOME, { '.gitconfig': `[core]\naskPass = ${asker.path}\n` });
    const { path } = makeRepository({ '.gitmodules': '[submodule "a"]\npath = a\nurl = ../a.git' });
    git(path, 'remote', 'add', 'origin', url);
    git(path, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},a`);
    git(path, 'commit', '-m', 'Add a submodule');
    git(path, 'checkout', 'a');
    const message = expect.stringMatching(/needs credentials.*terminal prompts disabled/s);

    try {
      await expect(stack.submit(oneLeaf, { repo: url })).rejects.toMatchObject({
        problem: { errors: [{ field: 'repo', message }] },
      });
      expect((await stack.submit(oneLeaf, { repo: path })).notices).toEqual([message]);
    } finally {
      rmSync(join(stack.env.HOME, '.gitconfig'));
    }
    expect(asker.hasRun()).toBe(false);
  });
});

describe('an unusual repository', () => {
  const beside = (path, ...args) => {
    const other = join(tempDir(), 'other');
    git(path, ...args, other);
    return other;
  };
  /** What jj leaves in a colocated repository: a detached HEAD, no branch, and refs of its own. */
  const colocate = (path) => {
    const draft = git(path, 'commit-tree', '-p', 'HEAD', '-m', '', 'HEAD^{tree}').trim();
    git(path, 'update-ref', `refs/jj/keep/${draft}`, draft);
    git(path, 'checkout', '--detach');
    git(path, 'branch', '-D', 'main');
    writeFiles(path, { '.jj/.gitignore': '/*\n', '.jj/repo/store/git_target': '../../../.git' });
    return path;
  };

  it.each([
    ['a detached HEAD', (path) => (git(path, 'checkout', '--detach', 'HEAD^'), path)],
    ['a shallow clone', (path) => beside(path, 'clone', '--depth=1', `file://${path}`)],
    ['a linked worktree', (path) => beside(path, 'worktree', 'add')],
    ['a subfolder', (path) => join(path, 'src')],
    ['a colocated jj repository', colocate],
  ])('gives a branch from %s', async (_, prepare) => {
    const repository = makeRepository({ 'src/one.txt': '1\n' });
    repository.commit({ 'two.txt': '2\n' });
    const path = prepare(repository.path);
    const head = revision(path, 'HEAD');

    const run = await stack.run(oneLeaf, { repo: path });

    expect([revision(path, `${run.branch}^`), revision(path, 'HEAD')]).toEqual([head, head]);
    expect(changedOn(run)).toEqual(['a.txt']);
    expect(git(path, 'status', '--porcelain')).toBe('');
    git(path, 'fsck', '--strict');
  });

  it('gives a branch from one with no commits', async () => {
    const path = tempDir();
    git(path, 'init', '-b', 'trunk');

    const run = await stack.run(oneLeaf, { repo: path });

    expect(filesOn({ ...run, repo: path })).toEqual({ 'a.txt': 'a\n' });
    expect(git(path, 'branch', '--format=%(refname:short)')).toBe(`${run.branch}\n`);
  });
});

it.each([
  ['no rules', '', 'false'],
  ['core.autocrlf', '', 'true'],
  ['eol rules', '* text=auto eol=lf\n*.bat text eol=crlf\n', 'input'],
])('keeps names, line endings, bytes and modes under %s', async (_, rules, autocrlf) => {
  const binary = Buffer.from([0, 255, 13, 10, 10, 128]);
  const { path, commit } = makeRepository({
    'dos é.txt': 'one\r\ntwo\r\n',
    'kept.txt': 'kept\r\n',
    'unix.bat': 'one\n',
    '-old image': binary,
    'old.sh': '#!/bin/sh\n',
  });
  chmodSync(join(path, 'old.sh'), 0o755);
  commit({ '.gitattributes': rules });
  git(path, 'config', 'core.autocrlf', autocrlf);
  writeFiles(stack.env.HOME, { '.gitconfig': `[core]\nautocrlf = ${autocrlf}\n` });
  const attempt = {
    run: [
      "touch kept.txt; printf 'three\\r\\n' >> 'dos é.txt'; echo two >> unix.bat",
      "mv ./'-old image' ./'-new image'; printf '\\0\\r\\n' >> ./'-new image'",
      'cp old.sh new.sh; echo : >> new.sh',
    ],
    write: { 'old.sh': '#!/bin/sh\ntrue\n', 'ü b/-c.txt': 'new\r\n' },
  };
  const children = [
    { key: 'a', owns: ['.'], checks: ['./old.sh && ./new.sh'], attempts: [attempt] },
  ];

  const run = await stack
    .run({ root: { children } }, { repo: path })
    .finally(() => rmSync(join(stack.env.HOME, '.gitconfig')));

  expect(filesOn(run)).toMatchObject({
    'dos é.txt': 'one\r\ntwo\r\nthree\r\n',
    'kept.txt': 'kept\r\n',
    'unix.bat': 'one\ntwo\n',
    ...attempt.write,
  });
  const clone = tempDir();
  git(clone, 'clone', '--branch', run.branch, path, '.');
  expect([...readFileSync(join(clone, '-new image'))]).toEqual([...binary, 0, 13, 10]);
  expect(existsSync(join(clone, '-old image'))).toBe(false);
  const isExecutable = (name) => (statSync(join(clone, name)).mode & 0o100) > 0;
  expect(['old.sh', 'new.sh', 'kept.txt'].map(isExecutable)).toEqual([true, true, false]);
});
