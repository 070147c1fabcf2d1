// A gateway and workers apart, with queues on PostgreSQL. Each has a data folder of its own.
import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@echelon/client';
import { describeWith, freePort, startPostgres, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import pg from 'pg';
import { io } from 'socket.io-client';
import { withDisks } from './support/namespaces';
import { named, whenNamed } from './support/processes';
import { relayTo } from './support/relay';
import { filesOn, makeRepository } from './support/repository';
import { nodeIn, Stack, TOKEN } from './support/stack';
import { setTraps, transitionsOf } from './support/transitions';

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
  const attempts = [...appending.attempts, ...appending.attempts];
  const twice = { key: 'a', owns: ['old', 'new'], checks: ['test $(wc -l < new) = 2'], attempts };
  const root = { seams: { seam: 'seam\n' }, risks: [{ probe: 'research' }] };
  const script = { ...APPENDING, root: { ...root, children: [twice] } };
  const calm = await stack.run(script);
  const bought = ({ id }) =>
    stack.mock.calls.flatMap(({ run, step }) => (run === id ? step : [])).sort();
  // Several runs share the transitions, so that one death serves for several.
  const submissions = Array.from({ length: 6 }, (_, n) => {
    const input = { prompt: 'Go.', repo: makeRepository(script.files).path };
    return () => stack.request('POST', '/v1/runs', input, { 'idempotency-key': `${n}` });
  });
  const transitions = transitionsOf(await stack.events(calm.id));
  const traps = await setTraps(rows, transitions, Object.keys(submissions));

  while ((await traps.left()) > 0) {
    const submitted = Promise.allSettled(submissions.map((submit) => submit()));
    await until(traps.areSprung, 'each run to be held', 120_000);
    await stack.kill('all', 'SIGKILL');
    await Promise.all([submitted, traps.removeSprung()]);
    await hurry("(lease_until IS NULL OR service = 'gateway')");
    await stack.serve();
  }

  for (const { body } of await Promise.all(submissions.map((submit) => submit()))) {
    const run = await stack.atRest(body.id);
    expect([run.status, filesOn(run), bought(run)]).toEqual([
      'succeeded',
      filesOn(calm),
      bought(calm),
    ]);
  }
  expect(filesOn(calm)).toMatchObject({ new: 'more\nmore\n', seam: 'seam\n' });
  expect(await rows('SELECT FROM runs')).toHaveLength(submissions.length + 1);
}, 600_000);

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
  stack.configure({ workers: { drainSeconds: 0 } });
  await stack.serve('heir', WORKER);
  stack.configure({});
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

  // A call that outlasts the drain is given up, and charged as if it had ended.
  const slow = stack.hold({ step: 'exec' });
  const next = await stack.submit(APPENDING);
  await slow.reached();
  const [code] = await Promise.all([stack.kill('heir'), stack.serve('worker', WORKER)]);
  slow.release();
  const cut = await stack.atRest(next.id);
  expect([code, filesOn(cut), nodeIn(cut, 'root/a').attempts]).toEqual([0, APPENDED, 1]);
  expect(cut.unconfirmedUsd).toBeGreaterThan(0);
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
  // A socket that connects now, as after a gateway's restart, is told why it must wait.
  const socket = io(stack.url, { auth: { token: TOKEN }, reconnection: false });
  const heard = { outage: [], events: [], problem: [] };
  socket.onAny((name, message) => heard[name]?.push(message));
  socket.emit('subscribe', { runId: id, after: 0 });
  await until(() => heard.outage.length > 0, 'the socket to hear of it');
  await relay.open();
  await starting;
  await until(() => heard.outage.at(-1) === null && heard.events.length > 0, 'it to hear the rest');
  socket.close();

  expect([heard.outage[0], heard.problem]).toEqual([expect.stringContaining('database'), []]);
  expect([refused.status, refused.body.detail]).toEqual([503, expect.stringContaining('database')]);
  const run = await stack.atRest(id);
  expect([filesOn(run), run.unconfirmedUsd]).toEqual([APPENDED, 0]);
  expect(sizesOf(stack.calls('exec'))).toEqual([1, 3]);
  await stack.kill('second');
});

it('says so when the database has gone silent', async () => {
  const exec = stack.hold({ step: 'exec' });
  const { id } = await stack.submit(APPENDING);
  await exec.reached();
  let reason;
  const following = stack.client.follow(id, ({ view }) => ({ reason } = view));
  await until(() => reason === null, 'the socket to catch up');

  const resume = relay.stall();
  exec.release();
  await until(() => reason?.includes('database'), 'word of it').finally(resume);

  const { view } = await following;
  expect([filesOn(view), nodeIn(view, 'root/a').attempts]).toEqual([APPENDED, 1]);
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

  it("works on a worker that can see neither the repository nor the gateway's folder", async () => {
    const repo = makeRepository(APPENDING.files).path;
    if (stack.processes.has('worker')) await stack.kill('worker');
    await stack.serve(
      'worker',
      WORKER,
      withDisks({ [repo]: '1m', [join(stack.dir, 'all')]: '1m' }),
    );

    const run = await stack.run(APPENDING, { repo });

    expect(readdirSync(`/proc/${stack.processes.get('worker').pid}/root${repo}`)).toEqual([]);
    expect(filesOn(run)).toEqual(APPENDED);
  });
});
