import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { press, region, sees, useDashboard } from './support/dashboard';
import { idIn, person } from './support/person';
import { commitsOn, filesOn, git } from './support/repository';
import { leaf, TOKEN, useStack } from './support/stack';

const stack = useStack();
const STUCK = {
  options: { maxAttempts: 1, maxDeriskRounds: 0, previews: false },
  root: {
    children: [leaf('a'), leaf('b', { checks: ['false'] }), leaf('c', { dependsOn: ['b'] })],
  },
};

const { repo, echelon, type } = person();

it('exports what passed by the printed command, once, whether stuck or cancelled', async () => {
  const env = { ECHELON_URL: stack.url, ECHELON_TOKEN: TOKEN };
  await stack.script(STUCK);
  const flags = ['--max-attempts', '1', '--max-derisk-rounds', '0', '--no-previews'];
  const stuck = await echelon(['run', 'Do it', ...flags], env);
  const id = idIn(stuck);

  const first = await type(stuck.stdout, ' export ', env);
  expect(first.stdout).toMatch(/Partial: 1 of 3 leaves[^]*Missing:\n.*root\/b.*\n.*root\/c/);
  const again = await type((await echelon(['cancel', id], env)).stdout, ' export ', env);
  expect(again.stdout).toBe(first.stdout);

  const { partial, base, branch } = await stack.client.get(id);
  expect(branch).toBeNull();
  expect(git(repo, 'branch', '--list', 'echelon/*').trim()).toBe(partial.branch);
  expect(partial.branch).toMatch(/^echelon\/partial-1-of-3-/);
  expect(filesOn({ repo, ...partial })).toEqual({ 'README.md': 'Hi\n', 'a.txt': 'a\n' });
  expect(commitsOn({ repo, base, ...partial })[1]).toMatch(/^PARTIAL \(1 of 3 leaves\)/);
  expect(await stack.events(id, 'run.exported')).toHaveLength(1);
});

describeWith(['chromium'], 'the dashboard', () => {
  const open = useDashboard(stack);

  it('exports a stuck run, whose bundle holds the branch', async () => {
    const run = await stack.run(STUCK);
    expect((await stack.request('GET', `/v1/runs/${run.id}/export/bundle`)).status).toBe(409);
    const card = region(await open(`/runs/${run.id}/result`), 'Partial branch');
    await press(card, 'Export as partial');
    await sees(card, 'echelon/partial-1-of-3-');

    const { partial } = await stack.client.get(run.id);
    const bundle = join(tempDir(), 'partial.bundle');
    writeFileSync(
      bundle,
      Buffer.from(await (await stack.client.partial.bundle(run.id)).arrayBuffer()),
    );
    git(run.repo, 'fetch', bundle, `${partial.branch}:fetched`);
    expect(git(run.repo, 'rev-parse', 'fetched').trim()).toBe(partial.commit);
  });
});
