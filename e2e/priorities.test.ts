// One slot in each queue, so the order in which runs reach the model is the order of their jobs.
import { Client } from '@echelon/client';
import { freePort, startPostgres, startRedis, until } from '@echelon/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { Redis } from 'ioredis';
import { makeRepository } from './support/repository';
import { leaves, submitting, TOKEN, useStack } from './support/stack';

const BEAT_MS = 300;
const ranked = (...ids) => ids.map((id) => ({ id, description: `All of ${id}` }));
const ONE_LEAF = {
  summary: 'One leaf.',
  children: [
    {
      ...{ key: 'l0', kind: 'leaf', title: 'Write it', brief: 'Write it.', owns: ['l0.txt'] },
      ...{ covers: [1], estimate: { tokens: 1000, costUsd: 0.01, minutes: 1 } },
    },
  ],
};

describe.each(['PostgreSQL', 'Redis'])('with workers short, on %s', (backend) => {
  const env = {};
  let postgres, redis, names, small, first;
  beforeAll(async () => {
    env.DATABASE_URL = (postgres = await startPostgres()).url;
    if (backend === 'Redis') env.REDIS_URL = (redis = await startRedis()).url;
  });
  const config = { beat: { everyMinutes: BEAT_MS / 60_000 } };
  const stack = useStack({ flags: ['--concurrency', '1'], env, config });
  afterAll(() => Promise.all([postgres?.stop(), redis?.stop()]));

  beforeEach(async () => {
    [names, small] = [new Map(), new Set()];
    const reply = ({ step, run }) =>
      step === 'plan' && small.has(run) ? submitting(ONE_LEAF) : undefined;
    await stack.script({ root: { children: leaves(3) } }, { reply });
    await stack.client.board.setPriorities(ranked('high', 'low'));
    first = stack.hold({ step: 'exec' });
  });

  /** Submits a run, and waits until all its leaves are executing or queued. */
  async function queue(name, priority, leafCount = 3) {
    const refining = stack.hold({ step: 'refine' });
    const input = { prompt: 'Do the work.', repo: makeRepository().path, previews: false };
    const { id } = await stack.client.submit({ ...input, priority });
    stack.runIds.push(id);
    names.set(id, name);
    if (leafCount === 1) small.add(id);
    refining.release();
    const isExecuting = ({ detail }) => detail === 'executing';
    await stack.when(id, ({ nodes }) => nodes.filter(isExecuting).length === leafCount, name);
    await first.reached();
    return id;
  }

  /** The run of each leaf, in the order in which they reached the model. */
  async function order(count) {
    const leavesSeen = () => [
      ...new Set(stack.calls('exec').map(({ run, node }) => `${run} ${node}`)),
    ];
    await until(() => leavesSeen().length === count, `${count} leaves`);
    return leavesSeen()
      .map((leaf) => names.get(leaf.split(' ')[0]))
      .join(' ');
  }

  it('lets a higher priority overtake a lower, and any overtake none', async () => {
    await queue('none', null);
    await queue('low', 'low', 1);
    await queue('high', 'high');
    first.release();

    expect(await order(7)).toBe('none high high high low none none');
  });

  it('moves queued work when the list, or a run, is re-ranked', async () => {
    const a = await queue('a', 'high');
    await queue('b', 'low', 1);
    const c = await queue('c', null, 1);
    await stack.client.board.setPriorities(ranked('urgent', 'low', 'high'));
    expect(await stack.client.board.prioritise(c, 'urgent')).toMatchObject({ priority: 'urgent' });
    first.release();

    expect(await order(5)).toBe('a c b a a');
    expect(await stack.events(a, 'run.ranked')).toMatchObject([
      { rank: 0, reason: 'It serves "high", which is number 1 on the list.' },
      { rank: 2, actor: expect.any(String) },
    ]);
  });

  it('starves neither a one-leaf run behind a big one, nor that behind later small ones', async () => {
    const big = await queue('big', 'low');
    const second = stack.hold({ step: 'exec', run: await queue('small', 'low', 1) });
    first.release();
    await second.reached();
    await stack.whenDone(big, 'root/l0');
    await queue('later', 'low', 1);
    second.release();

    expect(await order(5)).toBe('big small big later big');
  });

  if (backend === 'Redis')
    it('keeps the order, and the beat, when Redis is flushed', async () => {
      await queue('low', 'low');
      await queue('high', 'high', 1);
      const client = new Redis(redis.url);
      await client.flushall();
      const [{ number }] = await stack.client.board.beats(1);
      const isResent = async () =>
        (await client.zcard('echelon:executor.sonnet:prioritized')) === 3;
      await until(isResent, 'the sweep').finally(() => client.disconnect());
      first.release();

      expect(await order(4)).toBe('low high low low');
      await until(async () => (await stack.client.board.beats(1))[0].number > number, 'a beat');
    });

  // Last, since it ends the stack's own process.
  it('has one beat across two gateways, which goes on when one is killed', async () => {
    const port = await freePort();
    await stack.serve('second', ['--only', 'gateway', '--port', `${port}`]);
    const { board } = new Client(`http://127.0.0.1:${port}`, TOKEN);
    const beatsPass = async (count) => {
      const [{ number }] = await board.beats(1);
      await until(async () => (await board.beats(1))[0].number >= number + count, 'more beats');
    };

    await beatsPass(5);
    await stack.kill('all', 'SIGKILL');
    await beatsPass(2);

    // Two clocks would each keep the interval, and so fall between each other's beats.
    const times = (await board.beats(7)).map(({ at }) => Date.parse(at));
    const gaps = times.slice(1).map((at, index) => times[index] - at);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(BEAT_MS);
  });
});
