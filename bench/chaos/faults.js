// Three lanes, each of which does a fault, lets its victim come back, and rests. They take no
// notice of each other, so faults overlap.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Dice } from './dice.js';
import { product } from '../support/product.js';
import { holders } from './takeovers.js';

const { OUTCOMES, QueueBackend, queueName } = product;
const PAST_THE_LEASE_MS = [12_000, 15_000];
const OUTAGE_MS = [0, 2500];

/** Picks one with a step in hand, if there is one, since an idle victim proves little. */
async function victimOf(fault, members, fleet, dice) {
  const lives = await holders(fleet.postgres);
  const busy = members.filter(({ life }) => lives.includes(life));
  const member = dice.pick(busy.length > 0 ? busy : members);
  Object.assign(fault, { victim: member.life, at: Date.now() });
  return member;
}

const revive = (kind, signal) => async (fleet, dice, fault) => {
  const member = await victimOf(fault, fleet[kind], fleet, dice);
  const code = await member.end(signal);
  if (signal === 'SIGTERM' && code !== 0) fleet.crashes.push(`${fault.victim} exited ${code}.`);
  await member.start();
};

const restart = (name, options) => async (fleet, dice, fault) => {
  fault.isOutage = true;
  await fleet[name].stop(options);
  await sleep(dice.between(...OUTAGE_MS));
  if (!fleet.isStopped) await fleet[name].start();
};

const FAULTS = {
  'kill a worker': revive('workers', 'SIGKILL'),
  'drain a worker': revive('workers', 'SIGTERM'),
  async 'freeze a worker'(fleet, dice, fault) {
    const worker = await victimOf(fault, fleet.workers, fleet, dice);
    worker.signal('SIGSTOP');
    await sleep(dice.between(...PAST_THE_LEASE_MS));
    worker.signal('SIGCONT');
  },
  'kill a gateway': revive('gateways', 'SIGKILL'),
  'drain a gateway': revive('gateways', 'SIGTERM'),
  'kill both gateways'({ gateways }, _, fault) {
    fault.isOutage = true;
    return Promise.all(gateways.map((one) => one.end('SIGKILL').then(() => one.start())));
  },
  'restart PostgreSQL': restart('postgres'),
  'crash PostgreSQL': restart('postgres', { crash: true }),
  'restart Redis': restart('redis'),
  'flush Redis': (fleet) => fleet.redis.send('flushall'),
  async 'duplicate jobs'({ postgres, redis }) {
    const steps = await postgres.rows("SELECT * FROM steps WHERE state <> 'closed'");
    const jobs = steps.flatMap(({ id, run_id, service, tier }) => [
      { name: queueName(service, tier), data: { stepId: id } },
      { name: OUTCOMES, data: { runId: run_id } },
    ]);
    const backend = await QueueBackend.open(redis?.url ?? null, postgres.url, 0);
    const { backendFactory, ...options } = backend.options;
    for (const [name, copies] of Map.groupBy([...jobs, ...jobs], (job) => job.name)) {
      const queue = new Queue(name, options, backendFactory);
      const forget = { removeOnComplete: true, removeOnFail: true };
      await queue.addBulk(
        copies.map((job) => ({ ...job, opts: { ...forget, jobId: randomUUID() } })),
      );
      await queue.close();
    }
    await backend.close();
  },
};

export const FAULT_KINDS = Object.keys(FAULTS);

function lanesOf({ redis }) {
  const onRedis = redis ? ['restart Redis', 'flush Redis'] : [];
  return [
    {
      restMs: [1000, 6000],
      kinds: ['kill a worker', 'kill a worker', 'freeze a worker', 'drain a worker'],
    },
    { restMs: [2000, 16_000], kinds: ['kill a gateway', 'drain a gateway', 'kill both gateways'] },
    {
      restMs: [2000, 12_000],
      kinds: ['restart PostgreSQL', 'crash PostgreSQL', 'duplicate jobs', ...onRedis],
    },
  ];
}

/** Adds each fault to `faults` as it begins. All is up again when it ends. */
export async function disturb(fleet, { seed, quick }, faults, signal) {
  const lanes = lanesOf(fleet).map(async ({ restMs, kinds }, lane) => {
    const dice = new Dice(seed, 'lane', lane);
    for (const kind of dice.deal(kinds, quick ? 1 : Infinity)) {
      await sleep(dice.between(...restMs) / (quick ? 3 : 1), null, { signal }).catch(() => null);
      if (signal.aborted || fleet.isStopped) return;
      const fault = { kind, at: Date.now() };
      faults.push(fault);
      await FAULTS[kind](fleet, dice, fault).catch((error) => {
        // At once too: with a server left down, the batch may never get to its report.
        console.error(error);
        fleet.crashes.push(`After "${kind}": ${error.message}`);
      });
      fault.endedAt = Date.now();
    }
  });
  await Promise.all(lanes);
}
