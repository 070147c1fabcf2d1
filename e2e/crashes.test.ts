// A gateway and workers apart, with queues on PostgreSQL. Each has a data folder of its own.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@echelon/client';
import { describeWith, freePort, startPostgres, tempDir, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import pg from 'pg';
import { freeze, named, whenNamed } from './support/processes';
import { relayTo } from './support/relay';
import { filesOn, makeRepository } from './support/repository';
import { leaf, nodeIn, Stack, TOKEN } from './support/stack';

const WORKER = ['--only', 'planner,prober,executor,gatekeeper'];
const stack = new Stack({ flags: ['--only', 'gateway'] });
let postgres, relay, database;

beforeAll(async () => {
  postgres = await startPostgres();
  relay = await relayTo(postgres.url);
  database = new pg.Client(postgres.url);
  await database.connect();
  stack.extraEnv = { DATABASE_URL: relay.url };
  await stack.start();
  await stack.serve('worker', WORKER);
});
afterEach(() => stack.cancelRuns());
afterAll(async () => {
  await stack.stop();
  relay.cut();
  await database.end();
  await postgres.stop();
});

const rows = async (text, values) => (await database.query(text, values)).rows;

/** Moves the clock on, past what a dead process's steps would wait for. */
const hurry = (where = 'true') =>
  rows(`UPDATE steps SET sweep_at = now(), lease_until = NULL WHERE state = 'open' AND ${where}`);

/** Kills the worker, and starts another with nothing of its disk. */
async function replaceWorker() {
  await stack.kill('worker', 'SIGKILL');
  rmSync(join(stack.dir, 'worker'), { recursive: true, maxRetries: 5 });
  await hurry();
  await stack.serve('worker', WORKER);
}

const appending = { key: 'a', owns: ['.'], attempts: [{ run: ['echo more | tee -a old >> new'] }] };
const APPENDING = { files: { old: 'old\n' }, root: { children: [appending] } };
const APPENDED = { old: 'old\nmore\n', new: 'more\n' };
const sizesOf = (calls) => calls.map(({ body }) => body.messages.length);

it('finishes as if undisturbed when the coordinator is killed at each transition', async () => {
  const transitions = ['created', 'refine', 'plan', 'exec', 'check', 'review', 'score', 'deliver'];
  const script = { ...APPENDING, root: { children: [{ ...appending, checks: ['test -s new'] }] } };
  const calm = await stack.run(script, { previews: false });
  const bought = ({ id }) =>
    stack.mock.calls.flatMap(({ run, step }) => (run === id ? step : [])).sort();
  // A run waits for the test's lock at the transition that its idempotency key names.
  await rows(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared(1) FROM runs
    WHERE id = new.run_id AND idempotency_key = tg_name || ' ' || coalesce(old.task->>'kind', 'created');
    RETURN NULL;
  END $$`);

  // The deferred trigger holds the COMMIT itself, which then ends after the gateway's death.
  for (const [moment, timing] of [
    ['uncommitted', 'IMMEDIATE'],
    ['committed', 'DEFERRED'],
  ]) {
    await rows(`SELECT pg_advisory_lock(1);
      CREATE CONSTRAINT TRIGGER ${moment} AFTER INSERT OR UPDATE OF task ON steps
      DEFERRABLE INITIALLY ${timing} FOR EACH ROW EXECUTE FUNCTION hold()`);
    const submissions = transitions.map((transition) => {
      const input = { prompt: 'Go.', repo: makeRepository(script.files).path, previews: false };
      const key = { 'idempotency-key': `${moment} ${transition}` };
      return () => stack.request('POST', '/v1/runs', input, key);
    });
    const submitted = Promise.allSettled(submissions.map((submit) => submit()));
    const waiting = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
    await until(async () => (await rows(waiting)).length === transitions.length, 'each to be held');

    await stack.kill('all', 'SIGKILL');
    await Promise.all([submitted, rows('SELECT pg_advisory_unlock(1)')]);
    await stack.serve();

    await hurry("(lease_until IS NULL OR service = 'gateway')");
    for (const { body } of await Promise.all(submissions.map((submit) => submit()))) {
      const run = await stack.atRest(body.id);
      expect([run.status, filesOn(run), bought(run)]).toEqual([
        'succeeded',
        APPENDED,
        bought(calm),
      ]);
    }
  }
  expect(filesOn(calm)).toEqual(APPENDED);
  expect(await rows('SELECT FROM runs WHERE idempotency_key ~ $1', ['committed'])).toHaveLength(16);
}, 300_000);

it("resumes a killed worker's tracked and untracked edits on a disk that never had them", async () => {
  let isCut = false;
  const reply = ({ step, body }) => {
    if (step !== 'exec' || body.messages.length === 1 || isCut) return undefined;
    isCut = true;
    return { latencyMs: 600_000, content: [{ type: 'text', text: 'Never heard.' }] };
  };
  const { id } = await stack.submit(APPENDING, {}, { reply });
  await until(() => isCut, 'the second turn');

  await replaceWorker();

  const run = await stack.atRest(id);
  expect([filesOn(run), nodeIn(run, 'root/a').attempts]).toEqual([APPENDED, 1]);
  expect(sizesOf(stack.calls('exec'))).toEqual([1, 3, 3]);
});

it('stores the turn in hand on SIGTERM, and hands the step on without a lease or a sweep', async () => {
  const exec = stack.hold({ step: 'exec' });
  const { id } = await stack.submit(APPENDING);
  await exec.reached();
  await stack.serve('heir', WORKER);
  stack.output = '';

  const exit = stack.kill('worker');
  await until(() => stack.output.includes('Stopping'), 'the drain to begin');
  exec.release();

  const run = await stack.atRest(id);
  expect([await exit, filesOn(run), run.unconfirmedUsd]).toEqual([0, APPENDED, 0]);
  expect(sizesOf(stack.calls('exec'))).toEqual([1, 3]);
  const execs =
    "SELECT epoch, job_id = id AS first FROM steps WHERE run_id = $1 AND service = 'executor'";
  expect(await rows(execs, [id])).toEqual(Array(2).fill({ epoch: 1, first: true }));
  await Promise.all([stack.kill('heir'), stack.serve('worker', WORKER)]);
});

it('waits out a database that is away, at start-up and with a reply in hand', async () => {
  const exec = stack.hold({ step: 'exec' });
  const { id } = await stack.submit(APPENDING);
  await exec.reached();
  const port = await freePort();

  relay.cut();
  exec.release();
  const starting = stack.serve('second', ['--only', 'gateway', '--port', `${port}`]);
  await until(() => stack.output.includes('Waiting to start. Cannot use the database'), 'a word');
  const refused = await stack.request('GET', `/v1/runs/${id}`);
  await relay.open();
  await starting;

  expect([refused.status, refused.body.detail]).toEqual([503, expect.stringContaining('database')]);
  const run = await stack.atRest(id);
  expect([filesOn(run), run.unconfirmedUsd]).toEqual([APPENDED, 0]);
  expect(sizesOf(stack.calls('exec'))).toEqual([1, 3]);
  await stack.kill('second');
});

it('serves one run from two gateways, and a socket on one hears what the other wrote', async () => {
  const port = await freePort();
  await stack.serve('second', ['--only', 'gateway', '--port', `${port}`]);
  const exec = stack.hold({ step: 'exec' });
  const { id } = await stack.submit(APPENDING);
  await exec.reached();
  const heard = [];
  const onEvents = (events) => heard.push(...events);
  const second = new Client(`http://127.0.0.1:${port}`, TOKEN);
  const following = second.follow(id, () => undefined, { onEvents });
  await until(() => heard.length > 0, 'the socket to catch up');

  // The gateway that takes a command writes its events itself.
  await stack.client.command(id, 'cancel');

  await following;
  expect([heard.at(-1).type, heard]).toEqual(['run.cancelled', await stack.events(id)]);
  await stack.kill('second');
});

describeWith(['linux', 'sandbox'], 'on Linux', () => {
  it.each([
    ['a cancel', (id) => stack.client.command(id, 'cancel')],
    ["its worker's death", () => stack.kill('worker', 'SIGKILL')],
  ])('a detached grandchild that ignores SIGTERM is gone after %s', async (_, end) => {
    const name = `orphan-${randomUUID()}`;
    const run = [`(setsid bash -c 'trap "" TERM; exec -a ${name} sleep 300' &); sleep 300`];
    const { id } = await stack.submit({
      root: { children: [{ ...appending, attempts: [{ run }] }] },
    });
    await whenNamed(name);

    await end(id);

    await until(() => !named(name), 'the grandchild to end');
  });

  it('a check that meets a full disk waits for room, and costs no attempt', async () => {
    const disk = tempDir();
    const mount = `mount -t tmpfs -o size=8g tmpfs ${disk} && exec "$@"`;
    const launcher = ['unshare', '--map-root-user', '--mount', 'sh', '-c', mount, 'sh'];
    if (stack.processes.has('worker')) await stack.kill('worker');
    await stack.serve('worker', [...WORKER, '--data-dir', disk], launcher);
    const inside = [
      '-U',
      '-m',
      '--preserve-credentials',
      '-t',
      `${stack.processes.get('worker').pid}`,
    ];
    const resize = (size) =>
      execFileSync('nsenter', [
        ...inside,
        'mount',
        '--options-mode=ignore',
        '-o',
        `remount,size=${size}`,
        disk,
      ]);
    const name = `check-${randomUUID()}`;
    // It tidies up, as compilers do, so the disk no longer looks full when it has failed.
    const checks = [`(exec -a ${name} sleep 2); head -c 40M /dev/zero > big || { rm big; false; }`];
    const { id } = await stack.submit({ root: { children: [leaf('a', { checks })] } });

    const wake = freeze(await whenNamed(name));
    resize('20m');
    wake();

    const isTold = (run) => /disk that holds .* is full/.test(nodeIn(run, 'root/a').detail);
    await stack.when(id, isTold, 'the run to say that the disk is full');
    resize('8g');
    const run = await stack.atRest(id);
    expect([filesOn(run), nodeIn(run, 'root/a').attempts]).toEqual([{ 'a.txt': 'a\n' }, 1]);
    expect(await stack.events(id, 'check.flaked')).toEqual([]);
  });
});
