import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, startPostgres } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Database, isOutage, Pulse } from '..';
import { OutageRecord } from './outage-record';

let postgres, database;

beforeAll(async () => {
  postgres = await startPostgres();
  database = await Database.open(postgres.url);
});
afterAll(async () => {
  await database.close();
  await postgres.stop();
});

const raise = (state) => `DO $$ BEGIN RAISE EXCEPTION USING errcode = '${state}'; END $$`;

it.each([
  ['a connection that is ended', 'SELECT pg_terminate_backend(pg_backend_pid())', true],
  ['a full disk', raise('disk_full'), true],
  ['a broken constraint', raise('unique_violation'), false],
  ['a mistake', 'SELECT FROM nowhere', false],
])('tells whether %s is an outage', async (_, statement, expected) => {
  expect(await database.transaction((sql) => sql(statement)).catch(isOutage)).toBe(expected);
});

it('takes a server that is down for an outage, and a wrong password for none', async () => {
  const open = (change) => Database.open(Object.assign(new URL(postgres.url), change).href);

  expect(await open({ port: await freePort() }).catch(isOutage)).toBe(true);
  expect(await open({ password: 'wrong' }).catch(isOutage)).toBe(false);
});

it('takes its locks from a transaction whose process has frozen', async () => {
  const lock = 'SELECT FROM pulse FOR UPDATE';

  const frozen = database.transaction(async (sql) => {
    await sql(lock);
    await database.sql(lock);
    await sleep(10);
  }, 100);

  expect(await frozen.catch(isOutage)).toBe(true);
});

it('knows of a lapse before a beat has ended it, and records it once', async () => {
  const pulse = new Pulse(database);
  const lengths = async () =>
    (await pulse.lapsesSince(database.sql, 0))
      .map(({ from, until }) => Math.floor((until - from) / 3_600_000))
      .filter(Boolean);
  await database.sql("UPDATE pulse SET at = now() - interval '2 hours'");

  expect(await lengths()).toEqual([2]);
  await Promise.all([pulse.tick(), pulse.tick(), pulse.tick()]);
  expect(await lengths()).toEqual([2]);
});

it.each([
  ['one lost connection', [0], 100, null],
  ['two that lie far apart', [0, 5000], 5100, null],
  ['trouble that lasts', [0, 1000], 1100, "The database's disk is full"],
  ['trouble that has ended', [0, 1000], 3600, null],
])('tells people of an outage or not, after %s', (_, times, now, expected) => {
  const record = new OutageRecord();
  for (const at of times) record.note({ code: '53100' }, at);

  expect(record.reason(now)?.split('.')[0] ?? null).toBe(expected);
});
