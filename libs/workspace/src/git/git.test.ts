import { expect, it } from '@jest/globals';
import { isolatedGit } from './environment';

it('ends a git that hangs, with what it started', async () => {
  const git = isolatedGit().withConfig([['alias.hang', '!sleep 600']]);
  await expect(git.bytes(['hang'], { timeoutMs: 200 })).rejects.toThrow('no answer within 0.2 s');
});

it('reports the failure of its input, not a result made from half of it', async () => {
  async function* input() {
    yield Buffer.from('half');
    throw new Error('The store went away');
  }
  await expect(isolatedGit().bytes(['hash-object', '--stdin'], { input: input() })).rejects.toThrow(
    'The store went away',
  );
});

it.each([
  ['fatal: write error: No space left on device', 'HindranceError'],
  ["fatal: sha1 file 'index.lock' write error. Out of diskspace", 'HindranceError'],
  ['remote: fatal: write error: No space left on device', 'GitError'],
])('takes "%s" for a %s', async (said, name) => {
  const git = isolatedGit().withConfig([['alias.fail', `!echo "${said}" >&2; false`]]);
  await expect(git.bytes(['fail'])).rejects.toMatchObject({ name });
});

it('says so when git is not installed', async () => {
  await expect(isolatedGit().with({ PATH: '/nowhere' }).bytes(['version'])).rejects.toThrow(
    'Install git',
  );
});
