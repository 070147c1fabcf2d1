import { randomBytes, randomUUID } from 'node:crypto';
import { startPostgres, until } from '@echelon/testing';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { Database, Packs, Pruning, Runs } from '..';

let postgres, database, packs;
beforeAll(async () => {
  postgres = await startPostgres();
  database = await Database.open(postgres.url);
  packs = new Packs(database);
});
afterAll(() => database.close().finally(postgres.stop));
beforeEach(() => database.sql('TRUNCATE runs, packs, ledger CASCADE'));

const AGO = "now() - $1::float8 * interval '1 day'";
const hex = (bytes) => randomBytes(bytes).toString('hex');
const prune = (olderThanDays = 30, dryRun = false) =>
  new Pruning(database).prune({ olderThanDays, dryRun });
const column = async (text) => (await database.sql(text)).flatMap(Object.values).sort();
const keys = () => column('SELECT key FROM packs');
const runIds = () => column('SELECT id FROM runs');

async function pack(key, days = 40, record = {}) {
  await packs.put(key, record, [Buffer.from('12345')]);
  await database.sql(`UPDATE packs SET used_at = ${AGO} WHERE key = $2`, [days, key]);
  return key;
}

/** Its documents hold a NUL, which PostgreSQL's JSON operators refuse. */
async function run(status, days, { base = hex(20), event = {}, entry = {} } = {}) {
  const id = randomUUID();
  const json = (document) => JSON.stringify({ title: `\0 "base":"${hex(20)}"`, ...document });
  await database.sql(
    `WITH run AS (
       INSERT INTO runs (id, seq, status, summary, request_hash, created_at, changed_at)
       VALUES ($2, 1, $3, $4, '', now() - interval '50 days', ${AGO})
     ), event AS (INSERT INTO events VALUES ($2, 1, $5))
     INSERT INTO transcripts (run_id, conversation, position, entry, turns) VALUES ($2, '', 0, $6, 1)`,
    [days, id, status, json({ id, status, base }), json(event), json(entry)],
  );
  return id;
}

const charge = (runId, days) =>
  database.sql(
    `INSERT INTO ledger (id, run_id, step_id, epoch, model, state, nanos, at)
     VALUES (gen_random_uuid(), $2, '', 1, 'm', 'settled', 1, ${AGO})`,
    [days, runId],
  );

/** Leaves `work` uncommitted until `meanwhile` has ended, or has come to wait for it. */
async function during(work, meanwhile) {
  let outcome;
  let hasEnded = false;
  await database.transaction(async (sql) => {
    await work(sql);
    outcome = meanwhile().finally(() => (hasEnded = true));
    const waiting = () => database.sql('SELECT 1 FROM pg_locks WHERE NOT granted');
    await until(async () => hasEnded || (await waiting()).length > 0, 'the other to act');
  });
  return outcome;
}

it('deletes only the runs that ended long ago, with their sealed secrets', async () => {
  const ended = [await run('succeeded', 31), await run('failed', 31), await run('cancelled', 31)];
  const kept = [await run('succeeded', 29)];
  for (const status of ['running', 'waiting', 'paused']) kept.push(await run(status, 40));
  await pack(`baggage/${ended[0]}`, 0);
  const secrets = await pack(`baggage/${kept[3]}`);

  const { runs } = await prune();

  expect(runs.map(({ id }) => id)).toEqual(ended);
  expect([await runIds(), await keys()]).toEqual([kept.sort(), [secrets]]);
  expect(await column('SELECT run_id FROM transcripts')).toEqual(kept);
});

it('keeps every pack that a kept run needs, and says beforehand what will go', async () => {
  const [shared, submodule, nested, own] = [hex(20), hex(20), hex(20), hex(20)];
  const [result, checkpoint, stale] = [hex(16), hex(16), hex(16)];
  const needed = [
    await pack(`base/${shared}`, 40, { gitlinks: [{ commit: submodule }] }),
    await pack(`base/${submodule}`, 40, { gitlinks: [{ commit: nested }] }),
    await pack(`base/${nested}`),
    await pack(`change/${result}`),
    await pack(`change/${checkpoint}`),
    await pack('of-another-kind/1'),
  ].sort();
  await run('paused', 40, { base: shared, event: { change: result }, entry: { checkpoint } });
  await run('succeeded', 40, { base: shared, event: { changes: [result, stale] } });
  const old = await run('succeeded', 40, { base: own });
  for (const key of [`base/${own}`, `change/${stale}`, `baggage/${old}`, `baggage/${randomUUID()}`])
    await pack(key);
  await charge(old, 40);

  const foreseen = await prune(30, true);
  expect([(await keys()).length, (await runIds()).length]).toEqual([10, 3]);

  expect(await prune()).toEqual({ ...foreseen, dryRun: false });
  expect(foreseen).toMatchObject({ packs: 3, packBytes: 15, ledgerRows: 1 });
  expect(await keys()).toEqual(needed);
});

it("keeps today's charges, a kept run's, and packs that no run has named yet", async () => {
  const [ended, running] = [await run('succeeded', 0), await run('running', 0)];
  await Promise.all([charge(ended, 0), charge(ended, 2), charge(running, 2)]);
  const fresh = [await pack(`base/${hex(20)}`, 0.5), await pack(`change/${hex(16)}`, 0.5)];

  expect(await prune(0)).toMatchObject({ runs: [{ id: ended }], ledgerRows: 1 });

  expect(await column('SELECT run_id FROM ledger')).toEqual([ended, running].sort());
  expect(await keys()).toEqual(fresh);
});

it('spares an old pack that a new run has just found or stored again', async () => {
  const [base, change] = [await pack(`base/${hex(20)}`), await pack(`change/${hex(16)}`)];

  await packs.describe([base]);
  await packs.put(change, {}, [Buffer.from('12345')]);
  await prune();

  expect(await column('SELECT key FROM pack_pieces')).toEqual([base, change]);
});

it('spares a base that is found after the pruner chose it', async () => {
  const base = await pack(`base/${hex(20)}`);

  await during((sql) => sql('UPDATE packs SET used_at = now()'), prune);

  expect(await keys()).toEqual([base]);
});

it('has a submission import a base again if the pruner got there first', async () => {
  const base = await pack(`base/${hex(20)}`);

  const found = await during(
    (sql) => sql('DELETE FROM packs'),
    () => packs.describe([base]),
  );

  expect(found.size).toBe(0);
});

it('spares a run that is being reopened, and its packs', async () => {
  const base = hex(20);
  const id = await run('succeeded', 40, { base });
  await pack(`base/${base}`);

  await during((sql) => new Runs(database).lock(sql, id), prune);

  expect([await runIds(), await keys()]).toEqual([[id], [`base/${base}`]]);
});

it('lets one pruner work at a time', async () => {
  await pack(`base/${hex(20)}`);
  let second;

  const first = await database.transaction(async (sql) => {
    await sql('SELECT FROM packs FOR UPDATE');
    const held = prune();
    const waiting = () => database.sql('SELECT 1 FROM pg_locks WHERE NOT granted');
    await until(async () => (await waiting()).length > 0, 'the first pruner to wait');
    second = await prune();
    return { held };
  });

  expect([(await first.held).packs, second]).toEqual([1, null]);
});
