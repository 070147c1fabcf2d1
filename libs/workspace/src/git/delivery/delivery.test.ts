import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { addHistory, git, useWorld, write } from '../../../test/git/world';

const world = useWorld();
const branch = 'echelon/x';
const isRoot = process.getuid?.() === 0;
const OTHER_USER = '65534';

async function finished() {
  const { repo, start, base } = await world.imported({ a: '1' });
  return { repo, base, result: await world.edit(start, { a: '2' }) };
}

it('makes one branch, however many deliver it, at once or later', async () => {
  const { repo, result } = await finished();
  const deliveries = await Promise.all(
    [world.a, world.b].map((machine) => machine.deliver(result, { repo, branch })),
  );
  deliveries.push(await world.a.deliver(result, { repo, branch }));

  expect(deliveries).toEqual(Array(3).fill({ branch, commit: await world.a.commitOf(result) }));
  expect(git(repo, 'branch', '--format=%(refname:short)')).toBe('echelon/x\ntrunk');
});

it('steps past names that are taken or locked, and finds its branch there again', async () => {
  const { repo, base, result } = await finished();
  git(repo, 'branch', branch);
  git(repo, 'branch', 'echelon/x-2/below');
  write(repo, { '.git/refs/heads/echelon/x-3.lock': '' });

  expect((await world.a.deliver(result, { repo, branch })).branch).toBe('echelon/x-4');
  expect(git(repo, 'rev-parse', branch)).toBe(base);
  git(repo, 'branch', '-D', branch);
  expect((await world.b.deliver(result, { repo, branch })).branch).toBe('echelon/x-4');
});

it('says how to get a branch named echelon out of the way', async () => {
  const { repo, result } = await finished();
  git(repo, 'branch', 'echelon');

  await expect(world.a.deliver(result, { repo, branch })).rejects.toThrow('git branch -m echelon');
});

it('refuses names that cannot be the branch', async () => {
  const { repo, result } = await finished();
  for (const name of ['echelon', '-d', 'a..b', 'a\nb', '']) {
    await expect(world.a.deliver(result, { repo, branch: name })).rejects.toMatchObject({
      field: 'ref',
    });
    await expect(world.a.bundle(result, name)).rejects.toMatchObject({ field: 'ref' });
  }
});

it('refuses a repository that is gone, or is now another one', async () => {
  const { repo, result } = await finished();
  rmSync(repo, { recursive: true });

  await expect(world.a.deliver(result, { repo, branch })).rejects.toThrow('missing');
  await expect(world.a.deliver(result, { repo: world.repo({ b: '1' }), branch })).rejects.toThrow(
    'no longer holds',
  );
});

it('explains a read-only repository', async () => {
  const { repo, result } = await finished();
  if (isRoot) execFileSync('chown', ['-R', OTHER_USER, repo]);
  execFileSync('chmod', ['-R', 'a-w', repo]);

  await expect(world.a.deliver(result, { repo, branch })).rejects.toMatchObject({
    field: 'repo',
    message: expect.stringContaining('read-only'),
  });
});

// Only root can give a repository away.
if (isRoot) {
  it("leaves nothing of root's in another user's repository", async () => {
    const repo = world.repo({ a: '1' });
    execFileSync('chown', ['-R', OTHER_USER, repo]);
    const { base } = await world.repositories.import({ repo });

    await world.b.deliver(await world.edit({ base, changes: [] }, { a: '2' }), { repo, branch });

    expect(git('/', `--git-dir=${join(repo, '.git')}`, 'show', `${branch}:a`)).toBe('2');
    expect(execFileSync('find', [repo, '!', '-user', OTHER_USER]).toString()).toBe('');
  });
}

it.each([
  ['with a long history', 60, 'sha1'],
  ['with SHA-256 ids', 2, 'sha256'],
  ['with no commits', 0, 'sha1'],
])('bundles the result for a repository %s', async (_, commits, format) => {
  const repo = world.repo(undefined, `--object-format=${format}`);
  if (commits > 0) addHistory(repo, commits);
  const { base } = await world.repositories.import({ repo: await world.urlOf(repo) });
  const result = await world.edit({ base, changes: [] }, { a: '2' });

  await writeFile(world.path('result.bundle'), await world.b.bundle(result, branch));

  git(repo, 'fetch', world.path('result.bundle'), `${branch}:${branch}`);
  expect(git(repo, 'rev-parse', branch, `${branch}^`)).toBe(
    `${await world.a.commitOf(result)}\n${base}`,
  );
  git(repo, 'fsck', '--strict');
});
