// Backup, restore and pruning, on the private PostgreSQL. The tests follow one history.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reachLocalPostgres } from '@echelon/local-postgres';
import { tempDir, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './support/bin';
import { query } from './support/database';
import { filesOn, git, makeRepository } from './support/repository';
import { leaf, useStack } from './support/stack';

const stack = useStack();
const backup = join(tempDir(), 'monday');
const ONE_LEAF = { root: { children: [leaf('a')] } };
const NO_REPO = { repo: undefined };
let old, inFlight;

const echelon = (folder, ...args) =>
  execa(process.execPath, [BIN, ...args, '--data-dir', join(stack.dir, folder)], {
    env: stack.env,
    extendEnv: false,
    reject: false,
  });

async function fetched({ id, repo, branch }) {
  const [clone, file] = [tempDir(), join(tempDir(), 'run.bundle')];
  const bundle = await fetch(`${stack.url}/v1/runs/${id}/bundle`, {
    headers: { authorization: `Bearer ${stack.env.ECHELON_TOKEN}` },
  });
  writeFileSync(file, Buffer.from(await bundle.arrayBuffer()));
  git(clone, 'init');
  git(clone, 'fetch', repo, 'main');
  git(clone, 'fetch', file, `${branch}:${branch}`);
  return filesOn({ repo: clone, branch });
}

it('backs up while a run is in flight, and a restored stack finishes it', async () => {
  old = await stack.run({ ...ONE_LEAF, files: { kept: 'k' } });
  const oldEvents = await stack.events(old.id);
  const b = stack.hold({ step: 'exec', node: 'root/b' });
  const children = [leaf('a'), leaf('b', { dependsOn: ['a'] })];
  inFlight = await stack.submit({ root: { children } });
  await b.reached();

  const backedUp = await echelon('all', 'backup', backup);

  expect(backedUp.stdout).toMatch(/Backed up 2 runs[^]*secret-key/);
  // All that follows the backup is lost with the first data folder.
  await stack.cancelRuns();
  await stack.kill();
  b.release();
  expect((await echelon('new', 'restore', backup)).stdout).toContain('Restored 2 runs');
  await stack.serve('new', []);

  expect(await stack.client.get(old.id)).toEqual(old);
  expect(await stack.events(old.id)).toEqual(oldEvents);
  expect(await fetched(old)).toEqual({ kept: 'k', 'a.txt': 'a\n' });
  const leafCalls = stack.calls('exec', 'root/a').length;
  expect(filesOn(await stack.atRest(inFlight.id))).toEqual({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  expect(stack.calls('exec', 'root/a')).toHaveLength(leafCalls);
});

it.each([
  ['new', ['restore', backup], 'The database is not empty'],
  ['new', ['backup', backup], 'exists already'],
  ['none', ['backup', `${backup}-2`], 'holds no database'],
  ['new', ['prune'], '--older-than'],
])('on the data folder "%s", refuses %j', async (name, args, message) => {
  const { exitCode, stderr } = await echelon(name, ...args);

  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it('prunes ended runs and the repositories made for them, but none that was worked in', async () => {
  const untouched = await stack.run(ONE_LEAF, NO_REPO);
  const workedIn = await stack.run(ONE_LEAF, NO_REPO);
  const builtOn = await stack.run(ONE_LEAF, NO_REPO);
  git(workedIn.repo, 'checkout', workedIn.branch);
  const { repo, branch: ref } = builtOn;
  const waiting = await stack.run(ONE_LEAF, { repo, ref, interactive: true });
  const listed = async () => (await stack.client.list()).runs.map(({ id }) => id);
  const prune = (...flags) => echelon('new', 'prune', '--older-than', '0', ...flags);
  const { token } = await stack.client.access.createToken({ name: 'bot', scope: 'agent' });
  const asAgent = { authorization: `Bearer ${token}` };

  expect((await stack.request('POST', '/v1/prune', { olderThanDays: 0 }, asAgent)).status).toBe(
    403,
  );
  expect((await prune('--dry-run')).stdout).toContain(`${untouched.repo}\nWould delete 5 runs`);
  expect([(await listed()).length, existsSync(untouched.repo)]).toEqual([6, true]);
  expect((await prune()).stdout).toContain('Deleted 5 runs');

  expect(await listed()).toEqual([waiting.id]);
  expect((await stack.request('GET', `/v1/runs/${old.id}`)).status).toBe(404);
  expect([untouched, workedIn, builtOn].map((run) => existsSync(run.repo))).toEqual([
    ...[false, true, true],
  ]);
  expect(filesOn(old)).toEqual({ kept: 'k', 'a.txt': 'a\n' });
});

it('prunes by the retention setting, and a kept run can still be reopened', async () => {
  const { path: repo } = makeRepository({ kept: 'k' });
  const revised = { attempts: [{ write: { 'a.txt': 'again\n' } }] };
  const script = { root: { children: [leaf('a', { revised })] } };
  const [expired, kept] = [await stack.run(script, { repo }), await stack.run(script, { repo })];
  const { url } = await reachLocalPostgres(join(stack.dir, 'new/postgres'));
  await query(
    url,
    `
    UPDATE packs SET used_at = now() - interval '9 days';
    UPDATE runs SET created_at = now() - interval '10 days';
    UPDATE runs SET changed_at = now() - interval '8 days' WHERE id = '${expired.id}'`,
  );

  await stack.kill('new');
  stack.configure({ storage: { retentionDays: 7 } });
  await stack.serve('new', []);

  await until(() => /"packs":[1-9].*"runs":1,.*Pruned/.test(stack.output), 'the retention');
  expect((await stack.request('GET', `/v1/runs/${expired.id}`)).status).toBe(404);
  expect(await fetched(kept)).toEqual({ kept: 'k', 'a.txt': 'a\n' });
  await stack.edit(kept.id, 'root/a', 'brief', 'Say it again.');
  expect(filesOn(await stack.atRest(kept.id))).toEqual({ kept: 'k', 'a.txt': 'again\n' });
});
