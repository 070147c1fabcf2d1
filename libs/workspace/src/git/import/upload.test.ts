import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from '@jest/globals';
import { addHistory, commit, contents, git, useWorld, write } from '../../../test/git/world';
import { fetchBranch, Repositories, uploadRepository } from '../index';

const world = useWorld();
const MB = 2 ** 20;
const gatewayOf = (maxBytes) =>
  new Repositories({ dir: world.path('gateway'), store: world.store, maxBytes });
const receive = (gateway, outline, bytes) =>
  gateway.receive(outline, { chunks: Readable.from([bytes]), size: 0 });

/** `sent` has the size of each pack. */
async function upload(path, { ref = undefined, gateway = world.repositories } = {}) {
  const sent = [];
  const receiver = {
    lookUp: (commits) => gateway.stored(commits),
    put: async (outline, pack) => {
      sent.push(pack.size);
      await receive(gateway, outline, Buffer.from(await pack.arrayBuffer()));
    },
  };
  const uploaded = await uploadRepository({ path, ref }, receiver, world.path('laptop'));
  const { base, notices } = await gateway.importUpload({ ...uploaded, files: [] }, { repo: path });
  return { sent, notices, base, start: { base, changes: [] } };
}

async function onWorker({ start }, look = contents) {
  const workspace = await world.b.open(start);
  const seen = look(workspace.dir);
  await workspace.release();
  return seen;
}
const depth = (dir) => Number(git(dir, 'rev-list', '--count', 'HEAD'));

describe('an upload', () => {
  it('sends the whole commit once, and then only what is new, also after an amend', async () => {
    const repo = world.repo({ big: randomBytes(MB), 'a.txt': 'one' });
    write(repo, { 'a.txt': 'not committed' });
    const before = contents(repo, { withGit: true });

    const first = await upload(repo);
    expect(first.sent[0]).toBeGreaterThan(MB);
    expect(first.notices).toEqual([expect.stringContaining('uncommitted edits')]);
    expect((await onWorker(first))['a.txt']).toBe('one');
    expect((await upload(repo)).sent).toEqual([]);
    expect(contents(repo, { withGit: true })).toEqual(before);

    git(repo, 'commit', '--all', '--amend', '-m', 'Amended');
    const amended = await upload(repo);
    commit(repo, { 'b.txt': 'two' });
    const later = await upload(repo);

    expect(amended.sent[0] + later.sent[0]).toBeLessThan(2000);
    expect(await onWorker(later)).toEqual(contents(repo));
    expect([...readdirSync(world.path('laptop')), ...readdirSync(world.path('gateway'))]).toEqual(
      [],
    );
  });

  it("is whole after a merge of a branch that left before the gateway's history begins", async () => {
    const repo = world.repo();
    addHistory(repo, 120);
    await upload(repo);
    git(repo, 'switch', '-c', 'old', 'trunk~100');
    commit(repo, { side: 'side' });
    git(repo, 'switch', 'trunk');
    git(repo, 'merge', 'old', '-m', 'Merge');

    const merged = await upload(repo);

    expect(await onWorker(merged)).toEqual({ count: '119\n', side: 'side' });
    expect(await onWorker(merged, depth)).toBeGreaterThanOrEqual(49);
    expect(await onWorker(await upload(repo, { ref: 'old~1' }))).toEqual({ count: '19\n' });
  });

  it('builds on what a shallow clone sent', async () => {
    const repo = world.repo();
    addHistory(repo, 5);
    git(world.root, 'clone', '--depth=1', `file://${repo}`, 'shallow');
    await upload(world.path('shallow'));
    git(repo, 'revert', '--no-edit', 'HEAD');

    expect(await onWorker(await upload(repo))).toEqual({ count: '3\n' });
  });

  it('takes submodules along', async () => {
    const [repo, part] = [world.repo({ top: 'top' }), world.repo({ inner: 'inner' })];
    git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', part, 'part');
    commit(repo, {});

    expect(await onWorker(await upload(repo))).toMatchObject({ top: 'top', 'part/inner': 'inner' });
  });

  it("stores nothing under a commit's id but that commit, whole", async () => {
    const [repo, other] = [world.repo({ a: 'a' }), world.repo({ b: 'b' })];
    git(repo, 'tag', '-a', 'v1', '-m', 'v1');
    const [head, tag] = git(repo, 'rev-parse', 'HEAD', 'v1').split('\n');
    const pack = (cwd, input, ...flags) =>
      execFileSync('git', ['pack-objects', '--stdout', '-q', ...flags], { cwd, input });
    const whole = pack(repo, 'v1\n', '--revs');

    for (const [outline, bytes, reason] of [
      [{ commit: head }, pack(other, 'HEAD\n', '--revs'), 'cannot be used'],
      [{ commit: head }, pack(repo, `${head}\n`), 'cannot be read'],
      [{ commit: head }, whole.subarray(0, -30), 'cannot be used'],
      [{ commit: head, have: tag }, whole, 'the gateway lacks'],
      [{ commit: tag }, whole, 'is a tag'],
    ]) {
      await expect(receive(world.repositories, { shallow: [], ...outline }, bytes)).rejects.toThrow(
        reason,
      );
    }
    expect((await world.repositories.stored([head, tag])).bases).toEqual([]);
  });
});

describe.each([
  ['a path', (gateway, repo) => gateway.import({ repo })],
  ['a URL', async (gateway, repo) => gateway.import({ repo: await world.urlOf(repo) })],
  ['an upload', (gateway, repo) => upload(repo, { gateway })],
])('the limit on %s', (_, bring) => {
  it('refuses a commit that is too large, and leaves out a history that is', async () => {
    const repo = world.repo({ big: randomBytes(2 * MB) });
    await expect(bring(gatewayOf(MB), repo)).rejects.toThrow(/limit of 1 MB.*limits.repositoryMb/);

    commit(repo, { big: null, small: 'small' });
    const { base } = await bring(gatewayOf(MB), repo);

    expect(await onWorker({ start: { base, changes: [] } }, depth)).toBe(1);
  });
});

describe('fetching a branch', () => {
  const branch = 'echelon/work';
  const offer = async (revision, name = branch) => ({
    branch: name,
    commit: await world.a.commitOf(revision),
    bundle: async () => new Blob([await buffer(await world.a.bundle(revision, branch))]),
  });

  it.each([
    ['a repository', { a: 'a' }, []],
    ['an empty SHA-256 repository', undefined, ['--object-format=sha256']],
  ])('adds only objects and the branch to %s', async (_, files, options) => {
    const repo = world.repo(files, ...options);
    const done = await world.edit((await upload(repo)).start, { b: 'b' });
    write(repo, { draft: 'mine' });
    const before = contents(repo, { withGit: true });

    expect(await fetchBranch(repo, await offer(done))).toEqual({ repo, branch });

    const changed = Object.entries(contents(repo, { withGit: true }))
      .filter(([name, bytes]) => before[name] !== bytes)
      .map(([name]) => name);
    expect(changed.filter((name) => !/objects\/pack\/|echelon\/work$/.test(name))).toEqual([]);
    expect(git(repo, 'show', `${branch}:b`)).toBe('b');
    git(repo, 'fsck', '--full');
  });

  it("fast-forwards it, but never under a checkout or over a person's commit", async () => {
    const repo = world.repo({ a: 'a' });
    const one = await world.edit((await upload(repo)).start, { b: '1' });
    const two = await world.edit(one, { b: '2' });
    const three = await world.edit(two, { b: '3' });
    const fetched = async (revision) => (await fetchBranch(repo, await offer(revision))).branch;

    expect([await fetched(one), await fetched(two)]).toEqual([branch, branch]);
    git(repo, 'switch', branch);
    expect(await fetched(three)).toBe(`${branch}-2`);

    const mine = commit(repo, { mine: 'mine' });
    git(repo, 'switch', 'trunk');
    expect([await fetched(two), await fetched(three)]).toEqual([branch, `${branch}-2`]);
    expect(git(repo, 'rev-parse', branch)).toBe(mine);
  });

  it("refuses any branch but Echelon's, and a repository without the base", async () => {
    const [repo, other] = [world.repo({ a: 'a' }), world.repo({ z: 'z' })];
    const done = await world.edit((await upload(repo)).start, { b: 'b' });
    const both = () => [repo, other].map((path) => contents(path, { withGit: true }));
    const before = both();

    await expect(fetchBranch(repo, await offer(done, 'trunk'))).rejects.toThrow('Only a commit');
    await expect(fetchBranch(other, await offer(done))).rejects.toThrow('lacks commit');

    expect(both()).toEqual(before);
  });
});
