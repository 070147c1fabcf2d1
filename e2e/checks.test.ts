import { expect, it } from '@jest/globals';
import { leaf, nodeIn, told, useStack } from './support/stack';

const stack = useStack();
const files = { '.gitignore': 'built\n', 'state.txt': 'broken\n', 'bad.test': '' };

it('starts each check from the tracked files as committed, and logs what was put back', async () => {
  const checks = ['echo fixed > state.txt; rm bad.test', 'grep fixed state.txt'];

  const run = await stack.run(
    { files, root: { children: [leaf('a', { checks })] } },
    { maxAttempts: 2 },
  );

  expect(nodeIn(run, 'root/a').status).toBe('stuck');
  expect(told(stack.calls('exec').at(-1))).toContain('`grep fixed state.txt` exited with code 1');
  const ended = await stack.events(run.id, 'step.ended');
  const { stepId } = ended.find(({ outcome }) => outcome === 'checked');
  const { body } = await stack.request('GET', `/v1/runs/${run.id}/steps/${stepId}/log`);
  expect(body).toContain('[put back as committed: "bad.test", "state.txt"]\n\n$ grep');
});

it('lets checks share ignored and untracked files', async () => {
  const checks = ['touch built stray; rm bad.test', 'test -e built -a -e stray -a -e bad.test'];

  const run = await stack.run(
    { files, root: { children: [leaf('a', { checks })] } },
    { maxAttempts: 1 },
  );

  expect(run.status).toBe('succeeded');
  expect(run.branch).toMatch(/^echelon\//);
});
