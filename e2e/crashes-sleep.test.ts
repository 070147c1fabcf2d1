import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { freeze, whenNamed } from './support/processes';
import { leaf, nodeIn, useStack } from './support/stack';

/** Longer than a lease, and than each limit below. */
const SLEEP_MS = 11_000;

const stack = useStack({ config: { timeouts: { checkSeconds: 10, streamIdleSeconds: 10 } } });

it('takes no attempt and no budget minutes for a sleep of the whole machine', async () => {
  const name = `check-${randomUUID()}`;
  const review = stack.hold({ step: 'review', node: 'root/b' });
  const exec = stack.hold({ step: 'exec', node: 'root/a' });
  const checks = [`(exec -a ${name} sleep 2); sleep 1`];
  const { id } = await stack.submit({ root: { children: [leaf('a', { checks }), leaf('b')] } });
  await review.reached();
  exec.release();
  await whenNamed(name);

  const wake = freeze(stack.processes.get('all').pid);
  await sleep(SLEEP_MS);
  wake();
  review.release();

  const run = await stack.atRest(id);
  const events = await stack.events(id);
  const attempts = ['root/a', 'root/b'].map((node) => nodeIn(run, node).attempts);
  expect([run.status, attempts]).toEqual(['succeeded', [1, 1]]);
  expect(events.filter(({ type }) => ['check.flaked', 'step.delayed'].includes(type))).toEqual([]);
  const wallMs = Date.parse(events.at(-1).at) - Date.parse(events[0].at);
  // A decision that the sleep caught halfway is dated before it, so a little can be left over.
  expect(wallMs - run.activeMinutes * 60_000).toBeGreaterThan(SLEEP_MS - 1000);
});
