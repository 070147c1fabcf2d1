import { randomBytes } from 'node:crypto';
import { COLD } from '@echelon/domain';
import { startPostgres, until } from '@echelon/testing';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { openStep } from '../test/open-step';
import {
  Database,
  LeaseLostError,
  Ledger,
  Notifications,
  Packs,
  Pulse,
  Steps,
  Transcripts,
  Workers,
} from '.';

const USAGE = { inputTokens: 1, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 1 };
const call = (worstNanos) => ({ model: 'm', worstNanos, floorNanos: worstNanos });
let postgres, database, steps, ledger;

beforeAll(async () => {
  postgres = await startPostgres();
  database = await Database.open(await postgres.createDatabase());
  steps = new Steps(database);
  ledger = new Ledger(database);
});
afterAll(async () => {
  await database.close();
  await postgres.stop();
});

async function claim(stepId) {
  const worker = { id: 'w', service: 'planner', tiers: ['fable'], slots: 1 };
  await new Workers(database).attest({ ...worker, defects: [], toolchains: [] }, COLD);
  return steps.claim(stepId, worker.id);
}
const leaseOn = async (limitNanos) => (await claim(await openStep(database, limitNanos))).lease;
const expire = ({ stepId }) =>
  database.sql("UPDATE steps SET lease_until = now() - interval '1 second' WHERE id = $1", [
    stepId,
  ]);

it('migrates once when services start together, to just what the entities describe', async () => {
  const url = await postgres.createDatabase();

  const opened = await Promise.all([1, 2, 3].map(() => Database.open(url)));

  const { upQueries } = await opened[0].source.driver.createSchemaBuilder().log();
  await Promise.all(opened.map((each) => each.close()));
  expect(upQueries.map(({ query }) => query)).toEqual([]);
});

describe('a step', () => {
  it('goes to one of those that claim it together', async () => {
    const stepId = await openStep(database);

    const claims = await Promise.all([1, 2, 3, 4].map(() => claim(stepId)));

    expect(claims.filter(Boolean)).toHaveLength(1);
  });

  it('shuts out a holder whose lease another has taken', async () => {
    const transcripts = new Transcripts(database);
    const entry = (text) => ({
      conversation: 'c',
      position: 0,
      entry: { z: text, a: 1 },
      turns: 1,
    });
    const stale = await leaseOn();
    await expire(stale);
    const { lease } = await claim(stale.stepId);

    expect(await steps.renew([stale, lease])).toEqual([stale]);
    expect(await transcripts.append(stale, entry('stale'))).toBe(false);
    await expect(ledger.reserve(stale, call(1))).rejects.toThrow(LeaseLostError);
    expect(await steps.report(stale, { type: 'stopped' }, '')).toBe(false);

    await transcripts.append(lease, entry('\0\ud800'));
    expect(JSON.stringify(await transcripts.load(lease.runId, 'c'))).toBe(
      '[{"z":"\\u0000\\ud800","a":1}]',
    );
  });
});

describe('the ledger', () => {
  const granted = async (requests) =>
    (await Promise.all(requests)).filter(({ type }) => type === 'grant');

  it("grants racing calls no more than the run's limit", async () => {
    const lease = await leaseOn(1000);

    expect(
      await granted(Array.from({ length: 30 }, () => ledger.reserve(lease, call(300)))),
    ).toHaveLength(3);
  });

  it("grants racing runs no more than the day's ceiling", async () => {
    const leases = await Promise.all(Array.from({ length: 12 }, () => leaseOn(1e9)));
    await ledger.setDayCeiling(2.5e8);

    const grants = await granted(leases.map((lease) => ledger.reserve(lease, call(1e8))));

    await ledger.setDayCeiling(null);
    expect(grants).toHaveLength(2);
  });

  it('charges an abandoned call in full, once, until its real cost is known', async () => {
    const lease = await leaseOn();
    const { id } = await ledger.reserve(lease, call(400));
    await ledger.settleAbandoned();
    expect(await ledger.totals(lease.runId)).toEqual({
      spentNanos: 0,
      reservedNanos: 400,
      unconfirmedNanos: 0,
    });

    await expire(lease);
    await Promise.all([
      ledger.settleAbandoned(),
      ledger.settleAbandoned(),
      ledger.settle(id, null),
    ]);
    expect(await ledger.totals(lease.runId)).toEqual({
      spentNanos: 400,
      reservedNanos: 0,
      unconfirmedNanos: 400,
    });

    await Promise.all([1, 2].map(() => ledger.settle(id, { nanos: 70, usage: USAGE })));
    await ledger.settle(id, null);
    expect(await ledger.totals(lease.runId)).toEqual({
      spentNanos: 70,
      reservedNanos: 0,
      unconfirmedNanos: 0,
    });
  });
});

describe('packs', () => {
  it('come back whole, in order and in bounded pieces', async () => {
    const packs = new Packs(database);
    const large = randomBytes(9_000_000);
    await packs.put('large', { n: 1 }, [large.subarray(0, 10), large.subarray(10)]);
    await packs.put('small', { n: 2 }, [Buffer.from('first')]);
    await packs.put('small', { n: 3 }, [Buffer.from('second')]);

    const pieces = [];
    for await (const piece of packs.read(['small', 'large'])) pieces.push(piece.bytes);

    expect(Buffer.concat(pieces).equals(Buffer.concat([Buffer.from('first'), large]))).toBe(true);
    expect(pieces).toHaveLength(4);
    expect([...(await packs.describe(['small', 'none']))]).toEqual([['small', { n: 2 }]]);
  });

  it('are not stored in part', async () => {
    const packs = new Packs(database);
    function* broken() {
      yield randomBytes(5_000_000);
      throw new Error('Git died.');
    }

    await expect(packs.put('broken', {}, broken())).rejects.toThrow('Git died.');

    expect((await packs.describe(['broken'])).size).toBe(0);
  });
});

it('listens again after its connection is cut', async () => {
  const notifications = new Notifications(database);
  await notifications.onModuleInit();
  let woken = false;
  notifications.on('abort', 'step', () => (woken = true));

  await database.sql(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'",
  );
  await until(
    async () => (await database.sql("NOTIFY echelon_abort, 'step'")) && woken,
    'a notification',
    20_000,
  ).finally(() => notifications.onApplicationShutdown());

  expect(woken).toBe(true);
});

it('spares the lease of a holder that was cut off by a lapse, but not one lost before it', async () => {
  const [lost, cutOff] = [await leaseOn(), await leaseOn()];
  await expire(cutOff);
  await database.sql("UPDATE steps SET lease_until = now() - interval '2 hours' WHERE id = $1", [
    lost.stepId,
  ]);
  await database.sql("UPDATE pulse SET at = now() - interval '1 hour'");

  await new Pulse(database).tick();

  expect(await claim(cutOff.stepId)).toBeNull();
  expect(await claim(lost.stepId)).toHaveProperty('lease');
});

it('stores an entry once if the answer to its commit was lost, and never another in its place', async () => {
  const [lease, transcripts] = [await leaseOn(), new Transcripts(database)];
  const append = (entry) =>
    transcripts.append(lease, { conversation: 'c', position: 0, entry, turns: 1 });

  expect([await append('a\0'), await append('a\0'), await append('b')]).toEqual([
    true,
    true,
    false,
  ]);
  expect(await transcripts.load(lease.runId, 'c')).toEqual(['a\0']);
});
