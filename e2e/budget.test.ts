import { until } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { leaf, leaves, nodeIn, useStack } from './support/stack';

const typesOf = (events, pattern) =>
  events.map(({ type }) => type).filter((type) => pattern.test(type));

describe("a run's budget", () => {
  const stack = useStack();

  it('holds when eight parallel leaves each want half of it, across a kill', async () => {
    // 30,000 tokens of output cost $0.30 at the executors' tier.
    const budgetUsd = 0.6;
    const { id } = await stack.submit(
      { latencyMs: { exec: 500 }, outputTokens: { exec: 30_000 }, root: { children: leaves(8) } },
      { budgetUsd, maxConcurrency: 8, previews: false },
    );
    await until(() => stack.calls('exec').length > 0, 'a call to be in flight');

    await stack.restart('SIGKILL');

    const paused = await stack.atRest(id);
    expect(paused).toMatchObject({ status: 'paused', attention: [{ kind: 'budget' }] });
    expect(stack.mock.billedUsd()).toBeLessThanOrEqual(paused.spentUsd + 1e-9);
    expect(paused.spentUsd).toBeLessThanOrEqual(budgetUsd);
    expect(typesOf(await stack.events(id), /^budget|paused/)).toEqual([
      'budget.warned',
      'budget.exceeded',
      'run.paused',
    ]);
    expect((await stack.request('POST', `/v1/runs/${id}/resume`)).status).toBe(409);
    expect((await stack.request('POST', `/v1/runs/${id}/budget`, { budgetUsd: 0.01 })).status).toBe(
      400,
    );

    expect(await stack.client.setBudget(id, { budgetUsd: 20 })).toMatchObject({
      status: 'running',
      attention: [],
    });

    const run = await stack.atRest(id);
    expect(Object.keys(filesOn(run))).toHaveLength(8);
    expect(run.nodes.map((node) => node.attempts)).toEqual(Array(9).fill(1));
  });

  it('lets calls take turns, with shorter replies, when their worst cases do not fit', async () => {
    const run = await stack.run({ root: { children: leaves(3) } }, { budgetUsd: 0.6 });

    expect(run.status).toBe('succeeded');
    expect(stack.calls('plan')[0].body.max_tokens).toBeLessThan(32_000);
  });

  it('spends nothing when not even the first call fits', async () => {
    const run = await stack.run({ root: { children: leaves(1) } }, { budgetUsd: 0.001 });

    expect(run).toMatchObject({ status: 'paused', spentUsd: 0 });
    expect(stack.mock.calls).toEqual([]);
  });

  it('stops running steps when the minutes are up, and goes on when given more', async () => {
    let slow = true;
    const { id } = await stack.submit(
      { root: { children: [leaf('a')] } },
      {},
      { reply: ({ step }) => (step === 'exec' && slow ? { latencyMs: 600_000 } : undefined) },
    );
    const call = await until(() => stack.calls('exec')[0], 'the exec call');
    const { activeMinutes } = await stack.client.get(id);
    await stack.client.setBudget(id, { budgetMinutes: activeMinutes + 0.02 });

    expect(await stack.atRest(id)).toMatchObject({
      status: 'paused',
      attention: [{ kind: 'budget' }],
    });
    await until(() => call.endedAt, 'the call to be dropped');
    slow = false;
    await stack.client.setBudget(id, { budgetMinutes: null });

    const run = await stack.atRest(id);
    expect(run.status).toBe('succeeded');
    expect(run.waitedMinutes).toBeGreaterThan(0);
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
  });

  it('keeps the reply in flight when the stack is told to stop', async () => {
    const { id } = await stack.submit({
      latencyMs: { exec: 1500 },
      root: { children: [leaf('a')] },
    });
    await until(() => stack.calls('exec')[0], 'the exec call');

    expect(await stack.kill('all', 'SIGINT')).toBe(0);
    await stack.serve();

    const run = await stack.atRest(id);
    expect(run).toMatchObject({ status: 'succeeded', unconfirmedUsd: 0 });
    expect(stack.calls('exec')).toHaveLength(2);
  });
});

describe("the operator's ceilings", () => {
  const stack = useStack({ config: { ceilings: { runUsd: 5, runMinutes: 60, dayUsd: 1 } } });

  it.each([{ budgetUsd: 6 }, { budgetUsd: null }, { budgetMinutes: 61 }, { budgetMinutes: null }])(
    'refuse a run with %j',
    async (budget) => {
      const { status, body } = await stack.request('POST', '/v1/runs', {
        prompt: 'Go.',
        ...budget,
      });

      expect(status).toBe(400);
      expect(body.errors).toEqual([
        { field: Object.keys(budget)[0], message: expect.stringContaining('ceiling') },
      ]);
    },
  );

  it('bind all runs of a day together, until the operator raises it', async () => {
    const script = { outputTokens: { exec: 12_000 }, root: { children: leaves(4) } };
    const first = await stack.submit(script);
    const second = await stack.client.submit({ prompt: 'Go.' });
    expect(first).toMatchObject({ budgetUsd: 5, budgetMinutes: 60 });
    expect(
      (await stack.request('POST', `/v1/runs/${first.id}/budget`, { budgetUsd: 6 })).status,
    ).toBe(400);

    const runs = await Promise.all([stack.atRest(first.id), stack.atRest(second.id)]);
    const paused = runs.find((run) => run.status === 'paused');
    expect(paused.reason).toContain('$1.00 a day');
    expect(await stack.events(paused.id, 'budget.warned')).toMatchObject([
      { limit: 'day', message: expect.stringMatching(/have spent \$0\.\d\d of/) },
    ]);
    expect(stack.mock.billedUsd()).toBeLessThanOrEqual(1);

    stack.configure({ ceilings: { dayUsd: 100 } });
    await stack.restart();
    await stack.client.command(paused.id, 'resume');
    expect((await stack.atRest(paused.id)).status).toBe('succeeded');
  });
});
