// Starts this build on the database that release 0.1.0 left, with no job in any queue.
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { startPostgres, tempDir } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { answersOn, FOLDER, SCRIPTS } from './stored-runs/history';
import { query } from './support/database';
import { filesOn } from './support/repository';
import { Stack } from './support/stack';

const file = readFileSync(new URL('stored-runs/0.1.0.json.br', import.meta.url));
const { sql, answers } = JSON.parse(`${brotliDecompressSync(file)}`.replaceAll(FOLDER, tempDir()));
const stored = (name) => answers[name][''];
const BOTH = { 'a.txt': 'a\n', 'b.txt': 'b\n' };

function delivered(run) {
  expect(run).toMatchObject({ status: 'succeeded', attention: [{ kind: 'poll' }] });
  return filesOn(run);
}

let postgres, stack, resumed;
beforeAll(async () => {
  postgres = await startPostgres();
  await query(postgres.url, sql);
  stack = new Stack({ env: { DATABASE_URL: postgres.url } });
  await stack.start([]);
  // The model must be there first, since the run in flight goes on at once.
  await stack.script(SCRIPTS.running);
  await stack.serve();
  resumed = await stack.atRest(stored('running').id);
});
afterAll(() => stack.stop().finally(postgres.stop));

it('finishes the run that was in mid-call, and keeps what it had done', async () => {
  const before = answers.running['/events'];

  expect(delivered(resumed)).toEqual(BOTH);
  expect((await stack.events(resumed.id)).slice(0, before.length)).toMatchObject(before);
  expect(stack.calls('exec', 'root/a')).toEqual([]);
  // The time between the two builds is not taken from its budget.
  expect(await stack.events(resumed.id, 'run.slept')).not.toEqual([]);
});

it('lists them all', async () => {
  const { runs } = await stack.client.list();

  expect(runs.map(({ id, title }) => [id, title]).reverse()).toEqual(
    Object.keys(answers).map((name) => [stored(name).id, stored(name).title]),
  );
});

it.each(['tree', 'delivered', 'failed', 'cancelled', 'waiting', 'paused'])(
  'tells all that the release told of the run "%s"',
  async (name) => {
    // Its clock goes on while it waits.
    const run = { ...stored(name), waitedMinutes: expect.any(Number) };

    expect(await answersOn(stack, run.id)).toMatchObject({ ...answers[name], '': run });
  },
);

it('goes on with a run that waited for a person', async () => {
  await stack.script(SCRIPTS.waiting);

  expect(delivered(await stack.answer(stored('waiting'), { approved: true }))).toEqual(BOTH);
  expect(stack.calls('exec')).toEqual([]);
});

it('goes on with a run that its budget paused', async () => {
  await stack.script(SCRIPTS.paused);
  await stack.client.setBudget(stored('paused').id, { budgetUsd: 20 });

  expect(delivered(await stack.atRest(stored('paused').id))).toEqual(BOTH);
});

it('reopens a delivered run, and does again only what the edit touches', async () => {
  const { id } = stored('delivered');
  await stack.script(SCRIPTS.delivered);
  await stack.edit(id, 'root/a', 'brief', 'Say it again.');

  expect(delivered(await stack.atRest(id))).toEqual({ ...BOTH, 'a.txt': 'again\n' });
  expect(stack.calls('exec', 'root/b')).toEqual([]);
});
