// Records what a release stores and answers. Copy this folder into a built checkout of the release,
// run `npm run jest -- --testMatch '**/record.ts'` there, and copy the new file back.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { useStack } from '../support/stack';
import { answersOn, FOLDER, SCRIPTS } from './history';

const stack = useStack({ split: true });

it('records', async () => {
  const runs = { tree: await stack.run(SCRIPTS.tree) };
  const run = async (name, input = {}) =>
    (runs[name] = await stack.run(SCRIPTS[name], { repo: undefined, ...input }));
  await stack.answer(runs.tree, { ratings: [5, 4, 3] });
  await run('delivered');
  await stack.answer(await run('failed', { maxAttempts: 1 }), { action: 'skip' });
  await stack.client.command((await run('cancelled', { interactive: true })).id, 'cancel');
  await run('waiting', { approvalPolicy: 'Ask first.' });
  await run('paused', { budgetUsd: 0.001 });
  const b = stack.hold({ step: 'exec', node: 'root/b' });
  runs.running = await stack.submit(SCRIPTS.running, { repo: undefined, previews: false });
  await b.reached();

  const answers = {};
  for (const [name, { id }] of Object.entries(runs)) answers[name] = await answersOn(stack, id);
  expect(Object.values(answers).map((each) => each[''].status)).toEqual([
    ...['succeeded', 'succeeded', 'failed', 'cancelled', 'waiting', 'paused', 'running'],
  ]);
  // In mid-call, with a lease and a reservation.
  const flags = ['--inserts', '--no-owner', '--no-privileges', stack.env.DATABASE_URL];
  const dump = execFileSync('pg_dump', flags, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  b.release();

  const sql = dump.replace(/^\\(un)?restrict .*$/gm, '');
  const text = JSON.stringify({ sql, answers }).replaceAll(stack.dir, FOLDER);
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(`e2e/stored-runs/${version}.json.br`, brotliCompressSync(text, { params }));
}, 900_000);
