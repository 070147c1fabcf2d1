import { execFileSync } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { serveGit } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import {
  addHistory,
  commit,
  contents,
  type Files,
  git,
  useWorld,
  write,
} from '../../../test/git/world';
import { createEmpty } from './empty-repository';

const world = useWorld();

/** A whole run in small: import, one change on one machine, delivery from the other. */
async function run(path: string, ref?: string) {
  const imported = await world.repositories.import({ repo: path, ref });
  const result = await world.edit({ base: imported.base, changes: [] }, { 'new.txt': 'new' });
  const delivered = await world.b.deliver(result, { repo: imported.repo, branch: 'echelon/x' });
  expect(git(path, 'show', 'echelon/x:new.txt')).toBe('new');
  expect(git(path, 'rev-parse', 'echelon/x^')).toBe(imported.base);
  return { ...imported, ...delivered };
}

describe('a local repository', () => {
  it('keeps every byte, and none of its hooks, filters, monitor or signer runs', async () => {
    const repo = world.repo({
      'a.txt': 'a',
      'b.txt': 'b',
      'c.x': 'c',
      '.gitattributes': '*.x filter=x',
    });
    write(repo, { 'a.txt': 'stashed' });
    git(repo, 'stash');
    write(repo, { 'a.txt': 'staged' });
    git(repo, 'add', 'a.txt');
    write(repo, { 'a.txt': 'unstaged' });
    // Files that only look changed make `git status` run filters and rewrite the index.
    for (const name of ['b.txt', 'c.x']) utimesSync(join(repo, name), 1000, 1000);
    for (const hook of [
      'reference-transaction',
      'post-index-change',
      'pre-receive',
      'pre-auto-gc',
    ]) {
      world.tripwire(join(repo, '.git/hooks', hook));
    }
    for (const key of ['core.fsmonitor', 'filter.x.clean', 'gpg.program']) {
      git(repo, 'config', key, world.tripwire(world.path(key)));
    }
    git(repo, 'config', 'filter.x.required', 'true');
    git(repo, 'config', 'commit.gpgsign', 'true');
    const before = contents(repo, { withGit: true });

    const { notices, branch } = await run(repo);

    const after = Object.entries(contents(repo, { withGit: true })).filter(
      ([path]) => !/^\.git\/(objects\/pack\/|(logs\/)?refs\/heads\/echelon\/x$)/.test(path),
    );
    expect({ ...Object.fromEntries(after), '.git/objects/pack': '(empty)' }).toEqual(before);
    expect(world.tripped()).toBe('');
    expect(notices).toEqual([
      expect.stringContaining('has uncommitted edits'),
      expect.stringContaining('unsigned'),
    ]);
    expect(git(repo, 'show', `${branch}:a.txt`)).toBe('a');
  });

  it('starts from HEAD, whatever a decoy main holds and the environment says', async () => {
    const repo = world.repo({ a: '1' });
    git(repo, 'branch', 'main');
    const trunk = commit(repo, { a: '2' });
    const tips = git(repo, 'rev-parse', 'main', 'trunk');
    process.env.GIT_DIR = join(world.repo({ other: '' }), '.git');

    expect(await run(repo)).toMatchObject({
      repo,
      isLocal: true,
      ref: 'trunk',
      base: trunk,
      notices: [],
    });
    expect(git(repo, 'rev-parse', 'main', 'trunk')).toBe(tips);
  });

  it('starts from the commit behind an annotated tag', async () => {
    const repo = world.repo({ a: '1' });
    git(repo, 'tag', '-am', 'One', 'v1');
    commit(repo, { a: '2' });
    expect(await run(repo, 'v1')).toMatchObject({
      ref: 'v1',
      base: git(repo, 'rev-parse', 'HEAD^'),
    });
  });

  const cloned = (repo: string, ...options: string[]) => {
    git(repo, 'config', 'uploadpack.allowFilter', 'true');
    git(world.root, 'clone', ...options, `file://${repo}`, 'clone');
    return world.path('clone');
  };
  it.each<[string, (repo: string) => string, string | null]>([
    ['a detached HEAD', (repo) => (git(repo, 'checkout', '--detach', 'HEAD^'), repo), null],
    ['a shallow clone', (repo) => cloned(repo, '--depth=2'), 'trunk'],
    ['a partial clone', (repo) => cloned(repo, '--filter=blob:none'), 'trunk'],
    ['a bare repository', (repo) => cloned(repo, '--bare'), 'trunk'],
    [
      'a linked worktree',
      (repo) => (git(repo, 'worktree', 'add', '../side'), world.path('side')),
      'side',
    ],
  ])('gives a branch from %s', async (_, prepare, ref) => {
    const repo = world.repo();
    addHistory(repo, 4);
    const path = prepare(repo);

    expect(await run(path)).toMatchObject({
      repo: path,
      ref,
      base: git(path, 'rev-parse', 'HEAD'),
    });
    git(path, 'fsck', '--strict');
  });

  it('gives a branch from a SHA-256 repository', async () => {
    expect((await run(world.repo({ a: '1' }, '--object-format=sha256'))).commit).toHaveLength(64);
  });

  it('takes a subfolder to mean its repository, and says so', async () => {
    const repo = world.repo({ 'src/a': '1' });
    expect(await run(join(repo, 'src'))).toMatchObject({
      repo,
      notices: [expect.stringContaining('inside')],
    });
  });

  it('gives a repository with no commits a base of its own, the same each time', async () => {
    const repo = world.path('new/repo');
    await createEmpty(repo);
    const first = await world.repositories.import({ repo });
    const other = await world.repositories.import({ repo: world.repo() });

    expect(await run(repo)).toMatchObject({ base: first.base, ref: 'main' });
    expect(other.base).not.toBe(first.base);
    expect(git(repo, 'log', '--format=%s', 'echelon/x')).toBe('Edit\nStart the repository');
    git(repo, 'fsck', '--strict');
  });

  it('says that it sees only LFS pointers, wherever the rule is, unless that is a comment', async () => {
    const rule = '*.bin filter=lfs -text\r\n';
    const noticesFor = async (files: Files) =>
      (await world.repositories.import({ repo: await world.urlOf(world.repo(files)) })).notices;

    expect(await noticesFor({ 'a/b/.gitattributes': rule })).toEqual([
      expect.stringContaining('LFS'),
    ]);
    expect(await noticesFor({ '.gitattributes': `# ${rule}`, 'notes.md': rule })).toEqual([]);
  });

  it('tells the content of an LFS file from an edit to it', async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 7\n`;
    const repo = world.repo({ '.gitattributes': '*.bin filter=lfs', 'é/a.bin': pointer });
    const noticesWith = async (content: string) => {
      write(repo, { 'é/a.bin': content });
      return (await world.repositories.import({ repo })).notices.join();
    };

    expect(await noticesWith('content')).not.toContain('uncommitted');
    expect(await noticesWith('other content')).toContain('uncommitted');
  });

  it('says that commits are unsigned when the config that applies asks for signing', async () => {
    const repo = world.repo({ a: '1' });
    write(world.path('home'), { '.gitconfig': '[commit]\ngpgSign = yes' });
    const noticesFor = async (repo: string) => (await world.repositories.import({ repo })).notices;

    expect(await noticesFor(repo)).toEqual([expect.stringContaining('unsigned')]);
    expect(await noticesFor(await world.urlOf(repo))).toEqual([
      expect.stringContaining('unsigned'),
    ]);
    git(repo, 'config', 'commit.gpgsign', 'false');
    expect(await noticesFor(repo)).toEqual([]);
  });

  it('stores 50 commits, once', async () => {
    const repo = world.repo();
    addHistory(repo, 80);
    const { base } = await world.repositories.import({ repo });
    await world.repositories.import({ repo });

    const { dir } = await world.a.open({ base, changes: [] });
    expect(git(dir, 'rev-list', '--count', 'HEAD')).toBe('50');
    expect(() => git(dir, 'cat-file', '-e', git(repo, 'rev-parse', 'HEAD~50'))).toThrow();
    expect(world.store.puts).toBe(1);
  });
});

describe('a URL', () => {
  it('is read at its default branch, a tag or a commit, and leaves nothing on disk', async () => {
    const path = world.repo();
    addHistory(path, 60);
    git(path, 'tag', '-am', 'Old', 'old', 'HEAD~55');
    const repo = await world.urlOf(path);

    for (const ref of [undefined, 'old', git(path, 'rev-parse', 'HEAD~3')]) {
      const base = git(path, 'rev-parse', `${ref ?? 'HEAD'}^{commit}`);
      const expected = { repo, isLocal: false, ref: ref ?? 'trunk', base, notices: [] };
      expect(await world.repositories.import({ repo, ref })).toEqual(expected);
      expect(await world.a.readFile(base, 'count', 9)).toBe(
        `${git(path, 'show', `${base}:count`)}\n`,
      );
    }
    expect(readdirSync(world.path('gateway'))).toEqual([]);
    await expect(world.repositories.import({ repo, ref: 'nope' })).rejects.toMatchObject({
      field: 'ref',
    });
  });

  it('may have no commits', async () => {
    const { base } = await world.repositories.import({ repo: await world.urlOf(world.repo()) });
    expect(await world.a.listFiles(base)).toEqual([]);
  });

  it('logs in with its credentials, never keeps or shows them, and never prompts', async () => {
    const path = world.repo({ a: '1' });
    const server = await serveGit({ login: 'ada:s3@cret' });
    Object.assign(process.env, server.env);
    const address = `${server.host}${path}`;
    const askPass = world.tripwire(world.path('ask'));
    write(world.path('home'), {
      '.gitconfig': `[credential]\nhelper=store\n[core]\naskPass=${askPass}`,
    });
    const load = (login: string) =>
      world.repositories.import({ repo: `https://${login}${address}` });

    expect(await load('ada:s3%40cret@')).toMatchObject({
      repo: `https://${address}`,
      base: git(path, 'rev-parse', 'HEAD'),
    });
    await expect(load('ada:wr0ng@')).rejects.toMatchObject({
      field: 'repo',
      message: expect.not.stringContaining('wr0ng'),
    });
    await expect(load('')).rejects.toThrow('needs credentials');
    expect(readdirSync(world.path('home'))).toEqual(['.gitconfig']);
    expect(world.tripped()).toBe('');
  });
});

describe('bad input', () => {
  it('names a path that is missing or is no repository', async () => {
    await expect(world.repositories.import({ repo: world.path('gone') })).rejects.toMatchObject({
      field: 'repo',
      message: expect.stringContaining('missing'),
    });
    await expect(world.repositories.import({ repo: world.root })).rejects.toThrow('git init');
  });

  it.each(['nope', '--all', '', 'trunk:a', '^trunk', 'a\0b'])('refuses the ref %j', async (ref) => {
    const repo = world.repo({ a: '1' });
    await expect(world.repositories.import({ repo, ref })).rejects.toMatchObject({ field: 'ref' });
  });

  it('refuses a repository with a branch named echelon, and stores nothing', async () => {
    const repo = world.repo({ a: '1' });
    git(repo, 'branch', 'echelon');

    await expect(world.repositories.import({ repo })).rejects.toMatchObject({
      field: 'repo',
      message: expect.stringContaining('git branch -m echelon'),
    });
    expect(world.store.puts).toBe(0);
  });

  /** Root may write anywhere, so its repository goes to another user. */
  function lock(repo: string, folder: string) {
    if (process.getuid?.() === 0) execFileSync('chown', ['-R', '65534', world.root]);
    execFileSync('chmod', ['-R', 'a-w', join(repo, folder)]);
  }

  it.each(['.git', '.git/objects/pack', '.git/refs/heads', '.git/logs'])(
    'refuses a repository whose %s is read-only',
    async (folder) => {
      const repo = world.repo({ a: '1' });
      lock(repo, folder);

      const refusal = world.repositories.import({ repo });

      await expect(refusal).rejects.toThrow(join(repo, folder));
      await expect(refusal).rejects.toThrow(/is read-only. Make it writable/);
      expect(world.store.puts).toBe(0);
    },
  );

  it('refuses a linked worktree of a read-only repository', async () => {
    const repo = world.repo({ a: '1' });
    git(repo, 'worktree', 'add', '../side');
    lock(repo, '.git/refs');

    await expect(world.repositories.import({ repo: world.path('side') })).rejects.toThrow(
      'read-only',
    );
  });

  it('does not take a HEAD that names a missing branch for an empty repository', async () => {
    const repo = world.repo({ a: '1' });
    git(repo, 'symbolic-ref', 'HEAD', 'refs/heads/gone');
    await expect(world.repositories.import({ repo })).rejects.toMatchObject({ field: 'ref' });
  });
});
