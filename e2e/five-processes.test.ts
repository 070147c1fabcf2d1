import { describeWith, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { Redis } from 'ioredis';
import { mainJobTests } from './support/main-job';
import { filesOn } from './support/repository';
import { leaf, nodeIn, told, useStack } from './support/stack';

describeWith(['redis'], 'five processes, with queues on Redis', () => {
  const stack = useStack({ split: true });

  mainJobTests(stack);

  it('lists each worker', async () => {
    const { workers } = (await stack.request('GET', '/v1/workers')).body;

    expect(workers.map(({ service, attested }) => [service, attested])).toEqual(
      ['executor', 'gatekeeper', 'planner', 'prober'].map((service) => [service, true]),
    );
  });

  it("shows a leaf its dependency's files on another worker, after Redis was emptied", async () => {
    await stack.kill('executor');
    await stack.serve('first', ['--only', 'executor', '--tiers', 'sonnet']);
    const { id } = await stack.submit({
      root: {
        children: [
          leaf('a'),
          {
            key: 'b',
            tier: 'opus',
            dependsOn: ['a'],
            owns: ['b.txt'],
            attempts: [{ run: ['cp a.txt b.txt'] }],
          },
        ],
      },
    });
    await stack.when(
      id,
      (run) => nodeIn(run, 'root/b')?.detail?.startsWith('No executor is attested'),
      'b to be queued',
    );
    const redis = new Redis(stack.env.REDIS_URL);
    await until(
      () => redis.zcard('echelon:executor.opus:prioritized'),
      'its job to wait in its queue',
    );
    await redis.flushall();
    redis.disconnect();
    expect(stack.calls('exec', 'root/b')).toEqual([]);

    await stack.serve('second', ['--only', 'executor', '--tiers', 'opus']);

    expect(filesOn(await stack.atRest(id))).toEqual({ 'a.txt': 'a\n', 'b.txt': 'a\n' });
    await Promise.all([stack.kill('first'), stack.kill('second'), stack.serve('executor')]);
  });

  it("resumes a killed executor's work on another, from its last stored turn", async () => {
    let cut = false;
    const { id } = await stack.submit(
      {
        root: {
          children: [{ key: 'a', owns: ['a.txt'], attempts: [{ run: ['echo once >> a.txt'] }] }],
        },
      },
      {},
      {
        reply: ({ step, body }) => {
          if (step !== 'exec' || body.messages.length === 1 || cut) return undefined;
          cut = true;
          return { latencyMs: 600_000, content: [{ type: 'text', text: 'Never heard.' }] };
        },
      },
    );
    await until(() => cut, 'the second turn');

    await stack.kill('executor', 'SIGKILL');
    await stack.serve('another', ['--only', 'executor']);

    const run = await stack.atRest(id);
    expect(filesOn(run)).toEqual({ 'a.txt': 'once\n' });
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
    const [, second, resent, ...more] = stack.calls('exec');
    expect([told(resent), more]).toEqual([told(second), []]);
    expect(run.spentUsd).toBeGreaterThanOrEqual(stack.mock.billedUsd());
  });
});
