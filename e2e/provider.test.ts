import { describe, expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { leaf, leaves, nodeIn, told, useStack } from './support/stack';

const config = {
  tiers: [
    { label: 'Big', models: ['claude-opus-5-6', 'house-model'], effort: 'high' },
    { label: 'small', models: ['claude-haiku-5-5'] },
    { label: 'aside', models: ['claude-haiku-4-5'] },
  ],
  prices: { 'house-model': { input: 1, output: 2, cacheWrite: 1, cacheRead: 0.5 } },
  roles: { review: 'small', execute: 'small' },
  timeouts: { streamIdleSeconds: 2, checkSeconds: 3 },
};
// One slot for each queue, so that a step that never ends would hold up every later test.
const stack = useStack({ config, flags: ['--concurrency', '1'] });
const oneLeaf = { root: { children: [leaf('a')] } };

describe('configured tiers', () => {
  it('take their roles, and fail over along their chain', async () => {
    const run = await stack.run({
      ...oneLeaf,
      faults: [{ model: 'claude-opus-5-6', status: 404, times: null }],
    });

    expect(run.nodes.map(({ tier, status }) => [tier, status])).toEqual([
      ['Big', 'done'],
      ['small', 'done'],
    ]);
    expect(stack.calls('plan').map((call) => call.model)).toEqual([
      'claude-opus-5-6',
      'house-model',
    ]);
    expect(stack.calls('plan')[0].body.output_config).toEqual({ effort: 'high' });
    expect(stack.calls('review')[0].model).toBe('claude-haiku-5-5');
  });
});

describe('an outage', () => {
  it('makes the run wait visibly, and costs no attempt', async () => {
    const { id } = await stack.submit({
      ...oneLeaf,
      faults: [
        { step: 'exec', status: 429, retryAfterSeconds: 1 },
        { step: 'exec', status: 529, times: 3 },
      ],
    });

    const run = await stack.atRest(id);

    expect(run.status).toBe('succeeded');
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
    const [limited, next] = stack.calls('exec');
    expect(next.startedAt - limited.endedAt).toBeGreaterThanOrEqual(950);
    const delays = await stack.events(id, 'step.delayed');
    expect(delays.map(({ nodeId, delay }) => [nodeId, delay.reason])).toEqual([
      ['root/a', expect.stringMatching(/rate.limit/i)],
      ['root/a', expect.stringMatching(/overloaded/i)],
    ]);
    expect(run.spentUsd).toBeCloseTo(stack.mock.billedUsd(), 8);
  });
});

describe.each([
  ['a bad key', { status: 401 }, /key/],
  ['a spend cap', { status: 429, errorCode: 'enforced_spend_limit_reached' }, /spend/i],
])('%s', (_, fault, cause) => {
  it('pauses the run once, with the cause', async () => {
    let broken = true;
    const paused = await stack.run(
      { root: { children: leaves(3) } },
      {},
      { reply: ({ step }) => (broken && step === 'exec' ? fault : undefined) },
    );
    expect(paused).toMatchObject({ status: 'paused', reason: expect.stringMatching(cause) });

    broken = false;
    await stack.client.command(paused.id, 'resume');

    const run = await stack.atRest(paused.id);
    expect(run.nodes.map(({ status, attempts }) => [status, attempts])).toEqual(
      Array(4).fill(['done', 1]),
    );
    expect(await stack.events(run.id, 'run.paused')).toHaveLength(1);
  });
});

describe('deadlines', () => {
  it('end a silent stream, and charge it as unconfirmed', async () => {
    const run = await stack.run({ ...oneLeaf, faults: [{ step: 'exec', stream: 'stall' }] });

    expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 1 });
    expect(run.unconfirmedUsd).toBeGreaterThan(0);
    expect(run.spentUsd).toBeGreaterThan(stack.mock.billedUsd());
  });

  it('do not wait for a background child that holds the output open', async () => {
    const lingering = 'sleep 600 & echo started';
    const run = await stack.run({
      root: {
        children: [
          {
            key: 'a',
            checks: [lingering],
            attempts: [{ run: [lingering], write: { 'a.txt': 'a\n' } }],
          },
        ],
      },
    });

    expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it('stop a check that hangs, and tell the executor', async () => {
    const run = await stack.run({
      root: {
        children: [
          {
            key: 'a',
            checks: ['sh wait.sh'],
            attempts: [{ write: { 'wait.sh': 'sleep 600\n' } }, { write: { 'wait.sh': 'true\n' } }],
          },
        ],
      },
    });

    expect(filesOn(run)).toEqual({ 'wait.sh': 'true\n' });
    expect(told(stack.calls('exec').at(-1))).toContain('stopped after 3 seconds');
  });
});

// Last, since each leaves its model blocked for every later run.
describe('a long retry-after', () => {
  it('for previews holds nothing up', async () => {
    const run = await stack.run({
      ...oneLeaf,
      faults: [{ step: 'preview', status: 429, retryAfterSeconds: 600 }],
    });

    expect(run.status).toBe('succeeded');
  });

  it('shows on each node that waits for the model, and none holds a slot', async () => {
    const { id } = await stack.submit({
      root: { children: leaves(2) },
      faults: [{ step: 'exec', status: 429, retryAfterSeconds: 600 }],
    });

    const waiting = (run) => run.nodes.filter(({ detail }) => /rate.limit/i.test(detail ?? ''));
    const run = await stack.when(id, (now) => waiting(now).length === 2, 'both leaves to wait');

    expect(run.status).toBe('running');
    expect(waiting(run).map(({ status }) => status)).toEqual(['waiting', 'waiting']);
    expect(stack.calls('exec')).toHaveLength(1);
    const { queues, limitedModels } = await stack.client.fleet.get();
    expect(queues.filter(({ busy }) => busy > 0)).toEqual([]);
    expect(limitedModels).toContainEqual({
      ...{ model: 'claude-haiku-5-5', permits: 1, inFlight: 0 },
      blockedUntil: expect.any(String),
    });
  });
});
