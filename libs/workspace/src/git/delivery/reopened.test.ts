import { chmodSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Revision } from '@echelon/domain';
import { describe, expect, it, jest } from '@jest/globals';
import { contents, git, useWorld, write } from '../../../test/git/world';
import { ChangeConflictError } from '../errors';

const world = useWorld();
const branch = 'echelon/x';

const onto = ({ base, changes }: Revision, revision: Revision, message = 'Revise'): Revision => ({
  base,
  changes,
  onto: { revision, message, at: 1_800_000_000_999 },
});

/** A delivered run that changed `a`, and a second result that leaves `a` alone and adds `b`. */
async function reopened() {
  const { repo, start, base } = await world.imported({ a: '1' });
  const first = await world.edit(start, { a: '2' });
  const { commit: delivered } = await world.a.deliver(first, { repo, branch });
  const second = onto(await world.edit(start, { b: '1' }), first);
  const deliver = async (machine = world.b) =>
    (await machine.deliver(second, { repo, branch })).branch;
  return { repo, base, start, first, second, delivered, deliver };
}

describe('a revision onto another', () => {
  it('is one commit on top of it, the same on every machine and at any time', async () => {
    const { second, delivered } = await reopened();
    const expected = await world.a.commitOf(second);

    Object.assign(process.env, { TZ: 'Asia/Tokyo', GIT_AUTHOR_NAME: 'Someone' });
    const clock = jest.spyOn(Date, 'now').mockReturnValue(4e12);
    const { commit, dir } = await world.b.open(second);
    clock.mockRestore();

    expect(commit).toBe(expected);
    expect(git(dir, 'log', '-1', '--date=raw', '--format=%P %an %ad %cd %B')).toBe(
      `${delivered} Echelon 1800000000 +0000 1800000000 +0000 Revise`,
    );
    expect(contents(dir)).toEqual({ a: '1', b: '1' });
  });

  it('nests, and makes no commit for the same tree', async () => {
    const { start, base, second } = await reopened();
    const fourth = onto(start, onto(second, second, 'Same'), 'Undo\0');

    const { dir, commit } = await world.b.open(fourth);

    expect(git(dir, 'log', '--format=%s', `${base}..`)).toBe('Undo\nRevise\nEdit');
    expect(await world.a.commitOf(fourth)).toBe(commit);
  });

  it('is compared, restored and captured as that commit', async () => {
    const { first, second, delivered } = await reopened();
    const workspace = await world.b.open(second);
    await workspace.restore((await world.edit(second, { c: '1' })).id);

    expect(await world.b.diff(first, second, 1000)).toMatchObject({
      from: delivered,
      to: workspace.commit,
      stat: { files: [{ path: 'a' }, { path: 'b' }] },
    });
    expect(git(workspace.dir, 'status', '--porcelain')).toBe('?? c');
    expect((await workspace.capture({ message: 'More' })).paths).toEqual(['c']);
  });

  it('is bundled with what was delivered before', async () => {
    const { repo, second, delivered } = await reopened();
    const clone = world.path('clone');
    git(world.root, 'clone', '--single-branch', `file://${repo}`, clone);

    await writeFile(world.path('result.bundle'), await world.b.bundle(second, branch));

    git(clone, 'fetch', world.path('result.bundle'), `${branch}:${branch}`);
    expect(git(clone, 'rev-parse', `${branch}^`)).toBe(delivered);
    git(clone, 'fsck', '--strict');
  });

  it('is refused across two bases', async () => {
    const { second } = await reopened();
    const other = await world.imported({ z: '1' });

    await expect(world.b.commitOf(onto(second, other.start))).rejects.toThrow('another base');
  });
});

describe('delivering again', () => {
  it('fast-forwards the branch, however many do it, at once or later', async () => {
    const { repo, second, deliver } = await reopened();

    const names = [...(await Promise.all([deliver(world.a), deliver()])), await deliver()];

    expect(names).toEqual([branch, branch, branch]);
    expect(git(repo, 'rev-parse', branch)).toBe(await world.a.commitOf(second));
    expect(git(repo, 'branch', '--format=%(refname:short)')).toBe('echelon/x\ntrunk');
  });

  it('makes a deleted branch again, even once its commits are gone', async () => {
    const { repo, delivered, deliver } = await reopened();
    git(repo, 'branch', '-D', branch);
    git(repo, 'gc', '--prune=now');

    expect(await deliver()).toBe(branch);
    expect(git(repo, 'rev-parse', `${branch}^`)).toBe(delivered);
  });

  const linked = (repo: string) => {
    git(repo, 'worktree', 'add', world.path('linked'), branch);
    return world.path('linked');
  };
  const rebase = (dir: string) =>
    git(dir, '-c', 'sequence.editor=echo break >', 'rebase', '-i', 'trunk');

  it.each<[string, (repo: string) => unknown]>([
    ['has moved', (repo) => git(repo, 'branch', '-f', branch, 'trunk')],
    ['is locked', (repo) => write(repo, { [`.git/refs/heads/${branch}.lock`]: '' })],
    ['is checked out', (repo) => git(repo, 'checkout', branch)],
    ['is checked out in another worktree', linked],
    ['is being rebased', (repo) => (git(repo, 'checkout', branch), rebase(repo))],
    ['is being rebased in another worktree', (repo) => rebase(linked(repo))],
    [
      'is being bisected',
      (repo) => {
        const dir = linked(repo);
        git(dir, 'bisect', 'start');
        git(dir, 'checkout', '--detach', 'trunk');
      },
    ],
    [
      'was deleted under its checkout',
      (repo) => (git(repo, 'checkout', branch), git(repo, 'update-ref', '-d', 'HEAD')),
    ],
  ])('leaves a branch that %s alone', async (_, disturb) => {
    const { repo, delivered, deliver } = await reopened();
    disturb(repo);
    const tip = () => git(repo, 'for-each-ref', `refs/heads/${branch}`);
    const before = tip();

    expect([await deliver(), await deliver(world.a)]).toEqual(['echelon/x-2', 'echelon/x-2']);
    expect(tip()).toBe(before);
    expect(git(repo, 'rev-parse', 'echelon/x-2^')).toBe(delivered);
  });

  it('leaves a branch alone that moves at the last moment', async () => {
    const { repo, base, deliver } = await reopened();
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const move = `'${real}' update-ref refs/heads/${branch} ${base}`;
    write(world.root, {
      'bin/git': `#!/bin/sh\n[ "$1" = update-ref ] && ${move}\nexec '${real}' "$@"\n`,
    });
    chmodSync(world.path('bin/git'), 0o755);
    process.env.PATH = `${world.path('bin')}:${process.env.PATH}`;

    expect(await deliver()).toBe('echelon/x-2');
    expect(readFileSync(join(repo, '.git/refs/heads', branch), 'utf8').trim()).toBe(base);
  });
});

it('names the change that does not apply, whatever was asked for', async () => {
  const { start, first } = await reopened();
  const { id } = await world.edit(start, { a: '3' });
  const flat = { base: first.base, changes: [...first.changes, id] };
  const workspace = await world.b.open(first);

  for (const ask of [
    () => workspace.restore(id),
    ...[flat, onto(flat, first)].flatMap((revision) => [
      () => world.b.commitOf(revision),
      () => world.b.open(revision),
      () => world.b.diff(start, revision, 1000),
      () => world.b.diff(revision, start, 1000),
    ]),
  ]) {
    const asked = ask();
    await expect(asked).rejects.toThrow(ChangeConflictError);
    await expect(asked).rejects.toMatchObject({ change: id });
  }
});
