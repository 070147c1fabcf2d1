import { startPostgres } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Beats, BEATS_KEPT, Database } from '..';

const HOUR_MS = 3_600_000;
const REPORT = { stateHash: 'h', changed: true, line: '', findings: [], acts: [], stalled: [] };
let postgres, databases, gateways;

beforeAll(async () => {
  postgres = await startPostgres();
  const url = await postgres.createDatabase();
  databases = await Promise.all([1, 2, 3].map(() => Database.open(url)));
  gateways = databases.map((database) => new Beats(database));
});
afterAll(async () => {
  await Promise.all(databases.map((database) => database.close()));
  await postgres.stop();
});

it('leaves a beat that broke off due, and gives it to one gateway of several', async () => {
  await expect(gateways[0].take(HOUR_MS, () => Promise.reject(new Error('Died.')))).rejects.toThrow(
    'Died.',
  );
  let taken = 0;
  const beat = async () => (taken++, REPORT);

  const beats = await Promise.all(gateways.map((gateway) => gateway.take(HOUR_MS, beat)));

  expect(beats.filter(Boolean)).toMatchObject([{ number: 1 }]);
  expect(taken).toBe(1);
});

it('keeps only the recent ones', async () => {
  await gateways[0].take(HOUR_MS, async () => REPORT);
  await databases[0].sql("INSERT INTO beats VALUES ($1, now(), '{}')", [BEATS_KEPT]);
  await gateways[1].take(0, async () => REPORT);

  const kept = await gateways[2].recent(10);
  expect(kept.map(({ number }) => number)).toEqual([BEATS_KEPT + 1, BEATS_KEPT]);
});
