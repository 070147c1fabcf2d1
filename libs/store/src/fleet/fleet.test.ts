import { COLD } from '@echelon/domain';
import { startPostgres } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { openStep } from '../../test/open-step';
import { Database, Ledger, ModelLimits, Pulse, Steps, Waits, Workers } from '..';

let postgres, database, steps, workers, ledger, limits;

beforeAll(async () => {
  postgres = await startPostgres();
  database = await Database.open(await postgres.createDatabase());
  [steps, workers, ledger, limits] = [Steps, Workers, Ledger, ModelLimits].map(
    (Store) => new Store(database),
  );
});
afterEach(() => database.sql('TRUNCATE workers, runs, ledger, model_limits CASCADE'));
afterAll(async () => {
  await database.close();
  await postgres.stop();
});

const attest = (id, more = {}) =>
  workers.attest(
    {
      id,
      service: 'planner',
      tiers: ['fable', 'opus'],
      slots: 4,
      defects: [],
      toolchains: [],
      ...more,
    },
    COLD,
  );
const lapse = (id) => database.sql('UPDATE workers SET expires_at = now() WHERE id = $1', [id]);
const leaseOf = async (id) => (await steps.claim(await openStep(database), id)).lease;

describe('a claim', () => {
  it.each([
    ['has never attested', () => null],
    ['has let its attestation expire', () => attest('w').then(() => lapse('w'))],
    ['is of another service', () => attest('w', { service: 'executor' })],
    ['serves other tiers', () => attest('w', { tiers: ['opus'] })],
    [
      'has no model of the tier',
      () => attest('w', { defects: [{ check: 'models', tier: 'fable' }] }),
    ],
  ])('is refused to a worker that %s, and the step waits', async (_, prepare) => {
    const stepId = await openStep(database);
    const waits = new Waits(database, workers);
    await prepare();

    expect(await steps.claim(stepId, 'w')).toBe('unattested');
    expect((await waits.survey(null)).steps).toMatchObject([{ stepId, holderSaid: null }]);

    await attest('fit', { defects: [{ check: 'models', tier: 'opus' }] });
    expect((await waits.survey(null)).steps).toEqual([]);
    expect(await steps.claim(stepId, 'fit')).toMatchObject({
      lease: { epoch: 1 },
      hasPeers: false,
    });
  });

  it('counts against the capacity of its queue', async () => {
    await Promise.all([attest('a'), attest('b', { tiers: ['fable'] }), attest('c')]);
    await Promise.all([leaseOf('a'), leaseOf('b'), openStep(database), lapse('c')]);

    expect((await workers.capacity()).filter(({ slots }) => slots > 0)).toEqual([
      { service: 'planner', tier: 'fable', slots: 8, busy: 2 },
      { service: 'planner', tier: 'opus', slots: 4, busy: 0 },
    ]);
  });
});

it('blames no worker for an outage, until it has had time to renew', async () => {
  await openStep(database);
  const waits = new Waits(database, workers);
  const [{ runId }] = await database.sql('SELECT run_id AS "runId" FROM steps');
  await attest('w');
  await database.sql("UPDATE pulse SET at = now() - interval '20 seconds'");
  await database.sql("UPDATE workers SET expires_at = now() - interval '10 seconds'");

  expect(await waits.of(runId)).toEqual([]);
  await new Pulse(database).tick();
  // Both are put ahead, so that a slow machine changes nothing.
  await database.sql("UPDATE pulse SET at = now() + interval '1 hour'");
  await database.sql("UPDATE lapses SET ended_at = now() + interval '1 hour'");
  expect(await waits.of(runId)).toEqual([]);

  await database.sql("UPDATE lapses SET ended_at = now() - interval '6 seconds'");
  expect(await waits.of(runId)).toMatchObject([
    { reason: expect.stringContaining('w has stopped') },
  ]);
});

describe('an offer', () => {
  const offered = async () => {
    await Promise.all(['cold', 'warm', 'third'].map((id) => attest(id)));
    const lease = await leaseOf('cold');
    await steps.offer(lease, 'warm', 'fable');
    return lease;
  };

  it('that is accepted shuts its maker out', async () => {
    const lease = await offered();
    expect(await steps.acceptOffer('third', 'fable')).toBeNull();

    const claim = await steps.acceptOffer('warm', 'fable');

    expect(await steps.withdrawOffer(lease)).toBe(false);
    await steps.report(claim.lease, { type: 'stopped' }, 'warm on its station');
    expect(await steps.reports(database.sql, lease.runId)).toMatchObject([
      { worker: { id: 'warm', reason: 'warm on its station' } },
    ]);
  });

  it('cannot be accepted without an attestation, or once it is withdrawn', async () => {
    const lease = await offered();
    await lapse('warm');
    expect(await steps.acceptOffer('warm', 'fable')).toBeNull();
    await attest('warm');

    expect(await steps.withdrawOffer(lease)).toBe(true);

    expect(await steps.acceptOffer('warm', 'fable')).toBeNull();
  });
});

describe('a model that has answered 429', () => {
  const reserve = (lease, model = 'm') =>
    ledger.reserve(lease, { model, worstNanos: 1, floorNanos: 1 });
  const burst = (leases) => Promise.all(leases.map((lease) => reserve(lease)));
  const refuseSix = async (retryAfterMs) => {
    await attest('w');
    const leases = await Promise.all(Array.from({ length: 6 }, () => leaseOf('w')));
    const calls = await burst(leases);
    await Promise.all(calls.map(({ id }) => limits.refused(id, retryAfterMs)));
    await Promise.all(calls.map(({ id }) => ledger.settle(id, null)));
    return leases;
  };

  it('is blocked for every run, and other models are not', async () => {
    await refuseSix(600_000);
    const lease = await leaseOf('w');

    expect(await reserve(lease)).toMatchObject({ type: 'blocked' });
    expect(await reserve(lease, 'other')).toMatchObject({ type: 'grant', isLimited: false });
  });

  it("grants racing calls only its permits, and takes a dead worker's back", async () => {
    const leases = await refuseSix(0);

    const answers = await burst(leases);

    const holders = leases.filter((_, at) => answers[at].type === 'grant');
    expect(holders).toHaveLength(3);
    await database.sql('UPDATE steps SET lease_until = now() WHERE id = $1', [holders[0].stepId]);
    const again = await burst(leases.filter((lease) => !holders.includes(lease)));
    expect(again.map(({ type }) => type).sort()).toEqual(['full', 'full', 'grant']);
  });

  it('is forgotten once its limit has lapsed', async () => {
    const [lease] = await refuseSix(0);
    const [{ limit }] = (await limits.list()).models;
    await database.sql('UPDATE model_limits SET state = $1', [{ ...limit, blockedUntil: 0 }]);

    expect(await reserve(lease)).toMatchObject({ type: 'grant' });

    expect((await limits.list()).models).toEqual([]);
  });
});
