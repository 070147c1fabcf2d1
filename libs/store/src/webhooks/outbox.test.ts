import { startPostgres } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { openStep } from '../../test/open-step';
import { Database, Outbox } from '..';

const MINUTE = 60_000;
let postgres, database, outbox, runId;

beforeAll(async () => {
  postgres = await startPostgres();
  database = await Database.open(postgres.url);
  outbox = new Outbox(database);
  await openStep(database);
  [{ id: runId }] = await database.sql('SELECT id FROM runs');
});
afterAll(async () => {
  await database.close();
  await postgres.stop();
});

async function add(endpoint, message = { type: 'run.failed' }) {
  const [{ number }] = await outbox.add(database.sql, { id: 'm', runId, message }, [endpoint]);
  return number;
}
const backdate = (number) =>
  database.sql("UPDATE webhooks SET due_at = now() - interval '1 hour' WHERE number = $1", [
    number,
  ]);

it('gives a delivery, whatever its text, to one of those that claim it together', async () => {
  const message = { type: 'run.failed', data: 'a\u0000\ud800' };
  const number = await add('raced', message);

  const claims = await Promise.all([1, 2, 3, 4].map(() => outbox.claim(number, MINUTE)));

  expect(claims.filter(Boolean)).toMatchObject([{ attempts: 1, message }]);
  expect(await outbox.retry('raced')).toEqual([]);
});

it('holds a delivery back until its wait is over, unless the operator asks', async () => {
  const number = await add('waiting');

  const due = await outbox.missed(await outbox.claim(number, MINUTE), 'No.', MINUTE);

  expect(due).toMatchObject([{ number, inMs: MINUTE }]);
  expect(await outbox.claim(number, MINUTE)).toBeNull();
  expect(await outbox.retry('waiting')).toMatchObject([{ number, inMs: 0 }]);
  expect(await outbox.claim(number, MINUTE)).toMatchObject({ attempts: 1 });
});

it("takes an overtaken sender's success, but not its failure", async () => {
  const number = await add('overtaken');
  const first = await outbox.claim(number, MINUTE);
  await backdate(number);
  const second = await outbox.claim(number, MINUTE);

  await outbox.missed(first, 'No.', null);
  expect((await outbox.tallies()).get('overtaken')).toMatchObject({ pending: 1, failed: 0 });
  await outbox.delivered(first);
  await outbox.missed(second, 'No.', MINUTE);
  expect((await outbox.tallies()).get('overtaken')).toMatchObject({ pending: 0, delivered: 1 });
});

it("does not let one endpoint's backlog hide another's lost job", async () => {
  const numbers = [await add('slow'), await add('slow'), await add('other')];
  for (const number of numbers) await backdate(number);

  const overdue = await outbox.overdue(['slow', 'other'], 1);

  expect(overdue.map(({ number }) => number)).toEqual([numbers[0], numbers[2]]);
});
