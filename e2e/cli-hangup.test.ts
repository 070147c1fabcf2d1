// A terminal that closes sends SIGHUP to the process group that is in its foreground.
import { until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { BIN } from './support/bin';
import { person, script } from './support/person';
import { git } from './support/repository';
import { leaf } from './support/stack';

const { repo, start } = person();

it('delivers a branch after a hangup, on a stack that `run` itself started', async () => {
  const { promise: held, resolve: release } = Promise.withResolvers();
  await script(
    { root: { children: [leaf('a')] } },
    { reply: ({ step }) => (step === 'exec' ? held : undefined) },
  );
  const following = start(process.execPath, [BIN, 'run', 'Add a'], {}, repo, { detached: true });
  await following.says(/Starting the local stack[^]*executing/);

  process.kill(-following.pid, 'SIGHUP');
  expect((await following).exitCode).toBe(130);
  release();

  // Only git is asked, since any command of ours would start a stack again.
  const branch = await until(
    () => git(repo, 'branch', '--list', 'echelon/*').trim(),
    'the branch',
    60_000,
  );
  expect(git(repo, 'show', `${branch}:a.txt`)).toBe('a\n');
});
