// The services of docker-compose.yml as plain processes, with its commands. The tests follow one history.
import { readFileSync } from 'node:fs';
import { SERVICES } from '@echelon/domain';
import { freePort, until } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { relayTo } from './support/relay';
import { filesOn } from './support/repository';
import { leaves, Stack } from './support/stack';

const file = readFileSync(new URL('../docker-compose.yml', import.meta.url), 'utf8');
const { services } = parse(file, { merge: true });
const stack = new Stack({ split: true });
const SONNET = { service: 'executor', tier: 'sonnet' };
const ports = {};
let database, redis, token, run;

async function up(name, ...more) {
  const [, ...flags] = services[name].command;
  ports[name] ??= await freePort();
  await stack.serve(name, [...flags, '--monitor-port', `${ports[name]}`, ...more]);
}

const ask = (name, path, headers = {}) =>
  fetch(`http://127.0.0.1:${ports[name]}${path}`, { headers });

const readiness = (name, failing) =>
  until(async () => {
    const response = await ask(name, '/readyz').catch(() => null);
    const body = await response?.json();
    return String(body?.failing) === String(failing) && response?.status === (failing ? 503 : 200);
  }, `${name} to be failing ${failing}`);

/** Gives a function that sums a metric's samples with these labels. With none it throws. */
async function scrape(...names) {
  const headers = { authorization: `Bearer ${token}` };
  const texts = names.map(async (name) => (await ask(name, '/v1/metrics', headers)).text());
  const lines = (await Promise.all(texts)).join('\n').split('\n');
  return (metric, labels = {}) =>
    lines
      .filter((line) => line.startsWith(`echelon_${metric}{`))
      .filter((line) => Object.entries(labels).every(([k, v]) => line.includes(`${k}="${v}"`)))
      .map((line) => Number(line.split(' ').at(-1)))
      .reduce((sum, value) => sum + value);
}

beforeAll(async () => {
  await stack.start([]);
  [database, redis] = await Promise.all(stack.servers.map(({ url }) => relayTo(url)));
  Object.assign(stack.env, { DATABASE_URL: database.url, REDIS_URL: redis.url });
  await stack.script({ root: { children: leaves(1) } });
});
afterAll(() => stack.stop().finally(() => [database, redis].map((relay) => relay.cut())));

it('is alive but not ready until the database is there, and then all migrate together', async () => {
  const names = SERVICES.filter((name) => name !== 'executor');
  database.cut();
  const started = Promise.all(names.map((name) => up(name)));

  for (const name of names) await readiness(name, ['starting']);
  expect((await ask('planner', '/livez')).status).toBe(200);
  await database.open();

  await started;
  for (const name of names) await readiness(name, undefined);
});

it('gives metrics to a read token, and to nobody without one', async () => {
  ({ token } = await stack.client.access.createToken({ name: 'prometheus', scope: 'read' }));
  const bearer = (secret) => ({ authorization: `Bearer ${secret}` });
  const onApi = await stack.request('GET', '/v1/metrics', undefined, bearer(token));

  expect([onApi.type, onApi.body]).toEqual([
    expect.stringMatching(/^text\/plain.*version=0\.0\.4/),
    expect.stringContaining('echelon_queue_depth{service="executor",tier="sonnet"} 0\n'),
  ]);
  expect((await stack.request('GET', '/v1/metrics', undefined, bearer('no'))).status).toBe(401);
  expect((await ask('planner', '/v1/metrics')).status).toBe(401);
  expect((await ask('planner', '/v1/runs', bearer(token))).status).toBe(404);
});

it('shows the backlog of a tier with no worker, which a service for that tier takes', async () => {
  const exec = stack.hold({ step: 'exec' });
  const { id } = await stack.submit({ root: { children: leaves(3) } }, { previews: false });
  const gauges = async () => {
    const value = await scrape('gateway');
    return ['depth', 'busy', 'slots'].map((name) => value(`queue_${name}`, SONNET));
  };

  await until(async () => (await gauges())[0] === 3, 'three steps to wait');
  const starved = await scrape('gateway');
  expect(await gauges()).toEqual([3, 0, 0]);
  expect(starved('queue_wait_seconds', SONNET)).toBeGreaterThan(0);
  expect(starved('queue_wait_seconds', { tier: 'haiku' })).toBe(0);
  expect(starved('runs', { status: 'running' })).toBe(1);

  await up('executor-sonnet', '--concurrency', '2');
  await exec.reached(2);
  expect(await gauges()).toEqual([1, 2, 2]);
  exec.release();

  run = await stack.atRest(id);
  expect(Object.keys(filesOn(run))).toHaveLength(3);
  expect(await gauges()).toEqual([0, 0, 2]);
  const waited = (await scrape('executor-sonnet'))('step_wait_seconds_sum');
  expect(waited).toBeGreaterThan(starved('queue_wait_seconds', SONNET));
});

it("counts steps, and the provider's own dollars and tokens", async () => {
  const value = await scrape(...stack.processes.keys());
  const billed = (field) => stack.mock.calls.reduce((sum, { usage }) => sum + usage[field], 0);

  expect(value('step_seconds_count', { ...SONNET, kind: 'exec' })).toBe(3);
  expect(value('steps_total', SONNET)).toBe(3);
  expect(value('spend_usd_total')).toBeCloseTo(stack.mock.billedUsd(), 7);
  expect(
    ['input', 'cache_write', 'cache_read', 'output'].map((type) => value('tokens_total', { type })),
  ).toEqual(['inputTokens', 'cacheWriteTokens', 'cacheReadTokens', 'outputTokens'].map(billed));
});

it("logs each step with its run and node, and each of a run's statuses", async () => {
  const lines = (stack.output.match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));
  const opened = await stack.events(run.id, 'step.opened');

  for (const msg of ['A step began.', 'A step ended.']) {
    const told = lines.filter((line) => line.msg === msg);
    expect(told.map(({ run, node, step }) => [run, node, step]).sort()).toEqual(
      opened.map(({ nodeId, step }) => [run.id, nodeId, step.id]).sort(),
    );
  }
  expect(lines.filter(({ status }) => status)).toMatchObject([
    { level: 'info', run: run.id, status: 'running' },
    { level: 'info', run: run.id, status: 'succeeded' },
  ]);
});

it('is not ready while Redis is away, nor while it drains', async () => {
  redis.cut();
  await readiness('executor-sonnet', ['queues']);
  expect((await ask('executor-sonnet', '/livez')).status).toBe(200);
  await redis.open();
  await readiness('executor-sonnet', undefined);

  const exec = stack.hold({ step: 'exec' });
  await stack.submit({ root: { children: leaves(1) } }, { previews: false });
  await exec.reached();
  const stopped = stack.kill('executor-sonnet');
  await readiness('executor-sonnet', ['draining']);
  exec.release();
  expect(await stopped).toBe(0);
  await stack.cancelRuns();
});

it('names the check that a worker fails', async () => {
  delete stack.env.ANTHROPIC_API_KEY;
  await up('executor');

  await readiness('executor', ['key']);
  expect((await ask('executor', '/livez')).status).toBe(200);
});
