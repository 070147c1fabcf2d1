import { gunzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import pg from 'pg';
import { shown } from './support/previews';
import { git, makeRepository, writeFiles } from './support/repository';
import { leaf, nodeIn, told, useStack } from './support/stack';

const VARIABLE = 'made-up-variable-4f1c9a';
const IN_FILE = 'made-up-in-file-77b2e0';
const KEY = 'made-up-secret-key-of-enough-length';

// Five processes, each with its own disk: the values have to travel.
const stack = useStack({
  split: true,
  config: { sandbox: { allowedVariables: ['SHOP_TOKEN'] } },
  env: { SHOP_TOKEN: VARIABLE, ECHELON_SECRET_KEY: KEY },
});

function repository() {
  const { path } = makeRepository({
    '.gitignore': '.env\n',
    '.env.example': 'DB_PASSWORD=well-known\n',
    '.echelon.yml':
      'checks: echo "check $SHOP_TOKEN"; cat .env\nbring: { files: .env, variables: SHOP_TOKEN }',
  });
  writeFiles(path, { '.env': `API_KEY=${IN_FILE}\nPORT=3000\nDB_PASSWORD=well-known\n` });
  return path;
}

/** Every value of every table, with the files of stored changes unpacked. */
async function allStored() {
  const client = new pg.Client(stack.env.DATABASE_URL);
  await client.connect();
  const texts = [];
  const tables = await client.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  for (const { tablename } of tables.rows) {
    for (const row of (await client.query(`TABLE "${tablename}"`)).rows) {
      if (row.bytes && row.key?.startsWith('change/')) texts.push(gunzipSync(row.bytes));
      texts.push(
        ...Object.values(row).map((value) =>
          Buffer.isBuffer(value) ? value : JSON.stringify(value),
        ),
      );
    }
  }
  await client.end();
  return texts.join('\n');
}

it('keeps a printed or copied secret out of every table, request, log and commit', async () => {
  const copy = [
    'echo "tool $SHOP_TOKEN"; cat .env',
    'echo $SHOP_TOKEN > a.txt; cp .env b.txt',
    'echo harmless > c.txt',
  ];
  const attempts = [{ run: copy }, { run: ['rm -f b.txt'], write: { 'a.txt': 'well-known\n' } }];
  const children = [leaf('a', { owns: ['a.txt', 'b.txt', 'c.txt'], attempts })];

  const run = await stack.run({ root: { children } }, { repo: repository() });

  expect(run.status).toBe('succeeded');
  expect(nodeIn(run, 'root/a').attempts).toBe(2);
  const stored = await allStored();
  const requests = stack.mock.calls.map(told).join();
  const commits = git(run.repo, 'log', '--patch', run.branch);
  for (const text of [stored, requests, commits, stack.output])
    expect(text).not.toMatch(/4f1c9a|77b2e0/);
  expect(stored).toContain(
    'check [secret SHOP_TOKEN]\nAPI_KEY=[secret API_KEY]\nPORT=3000\nDB_PASSWORD=well-known',
  );
  expect(stored).toContain('data 9\nharmless\n');
  expect(requests).toContain('tool [secret SHOP_TOKEN]');
  expect(requests).toContain("A secret's value is in a.txt (SHOP_TOKEN), b.txt (API_KEY).");
});

it("builds a preview on the project's setup, and masks what it stores", async () => {
  const recipe = { build: ['echo "$(<made) $SHOP_TOKEN" > web/index.html'], output: 'web' };
  const children = [shown('web', 'app', { 'web/a.txt': '' }, recipe)];
  const goal = { setup: ['echo installed > made'] };

  const run = await stack.run({ goal, root: { children } }, { repo: repository() });

  expect(run.status).toBe('succeeded');
  const stored = await allStored();
  expect(stored).toContain('installed [secret SHOP_TOKEN]');
  expect(stored).not.toContain(VARIABLE);
});

it('pauses, naming the fix, when a worker has another key', async () => {
  await stack.kill('gatekeeper');
  stack.env.ECHELON_SECRET_KEY = `${KEY}-but-another`;
  await stack.serve('gatekeeper');

  const run = await stack.run({ root: { children: [leaf('a')] } }, { repo: repository() });

  expect(run.status).toBe('paused');
  expect(JSON.stringify(run)).toContain('the same ECHELON_SECRET_KEY');
});
