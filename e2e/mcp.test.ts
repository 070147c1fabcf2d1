import { describe, expect, it } from '@jest/globals';
import { agentAt } from './support/agent';
import { person, script } from './support/person';
import { filesOn } from './support/repository';
import { leaf, writing } from './support/stack';

describe('echelon mcp', () => {
  const { env, repo, echelon } = person();
  const agent = (flags = [], more = {}) => agentAt(repo, { ...env, ...more }, flags);

  it('says how to set a missing key, and stays up', async () => {
    const { read, client } = await agent([], { ANTHROPIC_API_KEY: '' });

    await expect(read('submit', { prompt: 'Add a' })).rejects.toThrow(/export ANTHROPIC_API_KEY/);

    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
      ['submit', false],
      ...['status', 'diff', 'needs_person', 'list'].map((name) => [name, true]),
    ]);
  });

  it('takes a request to a branch, and pages a long diff without losing a line', async () => {
    const lines = Array.from({ length: 7000 }, (_, n) => `line ${n} é`);
    await script({
      root: { children: [leaf('a'), writing('b', { 'b.txt': `${lines.join('\n')}\n` })] },
    });
    const { call, read, atRest } = await agent();

    const run = await atRest(await read('submit', { prompt: 'Add two files' }));

    expect(run).toMatchObject({ status: 'succeeded', budgetUsd: 20, needsPerson: [] });
    expect(run.leaves).toEqual({ done: 2, all: 2 });
    expect(filesOn(run)['a.txt']).toBe('a\n');
    const pages = await Promise.all([1, 2, 3].map((page) => call('diff', { run: run.id, page })));
    expect(pages[0].content[1].text).toBe('Page 1 of 3.');
    expect(pages[1].content[0].text).toMatch(/^\+line \d+ é\n/);
    const whole = pages.map(({ content }) => content[0].text).join('');
    expect(whole.match(/(?<=^\+)line .*$/gm)).toEqual(lines);
    const own = await call('diff', { run: run.id.slice(0, 8), node: 'a' });
    expect(own.content[0].text).toMatch(/1 file changed[^]*^\+a$/m);
    expect((await read('list')).runs).toMatchObject([{ id: run.id, branch: run.branch }]);
  });

  it('lists a gate for a person, who alone can open it', async () => {
    await script({ root: { children: [leaf('pay', { approval: true })] } });
    const { call, read, atRest } = await agent();
    const request = { prompt: 'Add payments', approvalPolicy: 'Payments.' };

    const [first, repeated] = await Promise.all([read('submit', request), read('submit', request)]);
    const { id } = await atRest(first);

    expect(repeated.id).toBe(id);
    const { runs } = await read('needs_person');
    expect(runs).toMatchObject([{ id, needsPerson: [{ kind: 'approval', nodeId: 'root/pay' }] }]);
    expect(runs[0].next).toMatch(/Only a person.* watch /);
    await expect(call('approve', { run: id })).rejects.toThrow(/not found/);

    expect((await echelon(['answer', id, 'approve'])).exitCode).toBe(0);
    expect(await read('needs_person')).toEqual({ runs: [], hasMore: false });
    expect((await read('submit', request)).id).not.toBe(id);
  });

  it.each([
    [{ budgetUsd: 2.5 }, /The most is 2\. Only a person/],
    [{ budgetUsd: null }, /budgetUsd/],
    [{ pullRequest: true }, /pullRequest/],
    [{ repo: 'nowhere' }, /nowhere/],
    [{ prompt: ' ' }, /Say what to build/],
  ])('refuses to submit %j', async (input, why) => {
    const { read } = await agent(['--budget-usd', '2']);

    await expect(read('submit', { prompt: 'Add a', ...input })).rejects.toThrow(why);
  });

  it('leaves a run that has spent its budget to a person, and outlives the agent', async () => {
    await script({ root: { children: [leaf('a')] } });
    const first = await agent(['--budget-usd', '0.001']);
    const { id } = await first.read('submit', { prompt: 'Add a' });
    await first.client.close();

    const { read, atRest } = await agent();

    expect(await atRest({ id })).toMatchObject({ status: 'paused', budgetUsd: 0.001 });
    const { runs } = await read('needs_person');
    expect(runs.find((run) => run.id === id).needsPerson).toMatchObject([{ kind: 'budget' }]);
    await expect(read('status', { run: 'ffffffff' })).rejects.toThrow(/no run/);
  });
});
