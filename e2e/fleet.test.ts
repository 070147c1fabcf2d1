import { randomUUID } from 'node:crypto';
import { Database, Notifications, offersTo, Workers } from '@echelon/store';
import { describeWith, startPostgres, startRedis, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { leaf, leaves, nodeIn, Stack } from './support/stack';

const SLOTS = 4;
const QUICK = { previews: false, poll: false, maxConcurrency: 2 * SLOTS };

describeWith(['redis'], 'two executors on Redis', () => twoExecutors('redis'));
describe('two executors on PostgreSQL', () => twoExecutors('postgres'));

function twoExecutors(queues) {
  const stack = new Stack({ flags: ['--only', 'gateway,planner,prober,gatekeeper'] });
  const rejectedKeys = ['key-of-second'];
  let database;

  const startExecutor = (name) => {
    stack.env.ANTHROPIC_API_KEY = `key-of-${name}`;
    return stack.serve(name, ['--only', 'executor', '--concurrency', `${SLOTS}`]);
  };
  const executors = async () =>
    (await stack.client.fleet.get()).workers.filter(({ service }) => service === 'executor');
  const attested = (count) =>
    until(async () => {
      const all = await executors();
      return all.filter((worker) => worker.attested).length === count && all;
    }, `${count} attested`);
  /** On a repository that no worker has seen. */
  const submit = (root, reply = undefined) =>
    stack.submit({ root, files: { README: randomUUID() } }, QUICK, { rejectedKeys, reply });
  const execsOf = async (id) => {
    const events = await stack.events(id);
    const ids = events.flatMap(({ step }) => (step?.kind === 'exec' ? step.id : []));
    return events.filter(({ type, stepId }) => type === 'step.ended' && ids.includes(stepId));
  };

  beforeAll(async () => {
    stack.servers = await Promise.all([
      startPostgres(),
      ...(queues === 'redis' ? [startRedis()] : []),
    ]);
    const [postgres, redis] = stack.servers;
    stack.extraEnv = { DATABASE_URL: postgres.url, REDIS_URL: redis?.url };
    await stack.start();
    await stack.script({ root: { children: [leaf('a')] } }, { rejectedKeys });
    await Promise.all(['first', 'second'].map(startExecutor));
    database = await Database.open(postgres.url);
  });
  afterEach(() => stack.cancelRuns());
  afterAll(async () => {
    await database.close();
    await stack.stop();
  });

  it('give nothing to one whose key is rejected, while the other does the run', async () => {
    const workers = await until(
      async () => (await executors()).length === 2 && attested(1),
      'both',
    );
    const fit = workers.find((worker) => worker.attested);
    expect(workers.flatMap(({ problems }) => problems)).toEqual([
      expect.stringMatching(/rejected the key.*Set ANTHROPIC_API_KEY/),
    ]);
    // As after a sleep: the claim is refused, and the worker renews and takes the job again.
    const planning = stack.hold({ step: 'plan' });
    const { id } = await submit({ children: leaves(SLOTS) });
    await planning.reached();
    await database.sql('UPDATE workers SET expires_at = now() WHERE id = $1', [fit.id]);
    planning.release();

    expect((await stack.atRest(id)).status).toBe('succeeded');

    expect((await execsOf(id)).map(({ worker }) => worker.id)).toEqual(Array(SLOTS).fill(fit.id));
    expect(stack.mock.calls.filter(({ status }) => status !== 200)).toEqual([]);
    // A job that was swallowed would have been sent again under a new id.
    const jobs = "SELECT id FROM steps WHERE service = 'executor' AND job_id <> id";
    expect(await database.sql(jobs)).toEqual([]);
  });

  // Handing a job back is the queue's own doing. What follows goes through the store alone.
  if (queues === 'postgres') return;

  it('do a step themselves when the warm worker that it is offered to stays silent', async () => {
    const planning = stack.hold({ step: 'plan' });
    const { id, base } = await submit({ children: [leaf('a')] });
    const [workers, notifications] = [new Workers(database), new Notifications(database)];
    const silent = { id: 'silent', service: 'executor', tiers: ['sonnet'], slots: 1 };
    await workers.attest(
      { ...silent, defects: [], toolchains: [] },
      { stations: [], repositories: [base] },
    );
    await database.sql("UPDATE workers SET expires_at = now() + '1 day' WHERE id = 'silent'");
    let offers = 0;
    await notifications.onModuleInit();
    notifications.on('offers', offersTo('silent', 'sonnet'), () => (offers += 1));
    planning.release();

    const { status } = await stack.atRest(id);

    await Promise.all([workers.withdraw(['silent']), notifications.onApplicationShutdown()]);
    expect([status, offers]).toEqual(['succeeded', 1]);
    expect(await execsOf(id)).toMatchObject([{ worker: { reason: 'first with a free slot' } }]);
  });

  it('pause a run once when only that one is left, and go on when it is fit', async () => {
    const planning = stack.hold({ step: 'plan' });
    const { id, repo } = await submit({ children: [leaf('a')] });
    const followed = stack.client.follow(id, () => undefined, {
      until: ({ view }) => view.waits.length > 0,
    });
    await stack.kill('first');
    planning.release();

    const { view } = await followed;
    const cause = expect.stringMatching(
      /No executor is attested for tier "sonnet".*rejected the key/,
    );
    expect(view).toMatchObject({ status: 'running', reason: cause });
    expect(nodeIn(view, 'root/a')).toMatchObject({ status: 'waiting', detail: cause });
    await expect(stack.client.submit({ prompt: 'More.', repo })).rejects.toThrow(
      /rejected the key/,
    );
    expect(await stack.atRest(id)).toMatchObject({ status: 'paused', reason: cause });
    expect(stack.calls('exec')).toEqual([]);

    rejectedKeys.pop();
    await stack.client.command(id, 'resume');

    expect(nodeIn(await stack.atRest(id), 'root/a')).toMatchObject({ status: 'done', attempts: 1 });
    expect(await stack.events(id, 'run.paused')).toHaveLength(1);
  });

  it('keep a chain on the one that is warm on its repository and its station', async () => {
    await startExecutor('first');
    await attested(2);
    const tickets = [leaf('b'), leaf('c', { dependsOn: ['b'] }), leaf('d', { dependsOn: ['c'] })];
    const station = {
      key: 's',
      dependsOn: ['a'],
      stream: { needs: 'one-owner' },
      children: tickets,
    };

    // A loaded machine can miss an offer, and luck can spare the need for one.
    const takers = await until(async () => {
      const { id } = await submit({ children: [leaf('a'), station] });
      await stack.atRest(id);
      const workers = (await execsOf(id)).map(({ worker }) => worker);
      const handedOver = await database.sql(
        "SELECT FROM steps WHERE run_id = $1 AND service = 'executor' AND epoch > 1",
        [id],
      );
      return handedOver.length > 0 && workers.every((each) => each.id === workers[0].id) && workers;
    }, 'a chain that stays on one worker');

    expect(takers.map(({ reason }) => reason)).toEqual([
      ...['first with a free slot', 'warm on its repository'],
      ...['warm on its station', 'warm on its station'],
    ]);
  });

  it('both stop for a retry-after, take turns, and return to all their slots', async () => {
    const [ALL, SERVED, RETRY_AFTER_MS] = [2 * SLOTS, SLOTS + 1, 2000];
    const limited = async () => (await stack.client.fleet.get()).limitedModels;
    const waiting = (id, count, words) =>
      stack.when(
        id,
        ({ nodes }) => nodes.filter(({ detail }) => words.test(detail ?? '')).length === count,
        `${count} nodes to say ${words}`,
      );
    // The provider serves five calls at once, so each process has one that goes on after the 429s.
    let count = 0;
    const { promise: served, resolve: serve } = Promise.withResolvers();
    const reply = ({ step }) => {
      if (step !== 'exec' || ++count > ALL) return undefined;
      return count <= SERVED ? served : { status: 429, retryAfterSeconds: RETRY_AFTER_MS / 1000 };
    };
    const children = leaves(ALL).map(({ key, attempts: [{ write }] }) => ({
      key,
      attempts: [{ run: ['true'], write }],
    }));
    const burst = stack.hold({ step: 'exec' });
    const { id } = await submit({ children }, reply);
    await burst.reached(ALL);
    const later = stack.hold({ step: 'exec' });
    burst.release();
    await until(
      async () => (await stack.events(id, 'step.delayed')).length === ALL - SERVED,
      '429s',
    );
    expect(await limited()).toMatchObject([{ model: 'claude-sonnet-5-6', permits: ALL / 2 }]);
    serve();

    await later.reached(ALL / 2);
    await waiting(id, ALL / 2, /rate limited: the workers take turns/);
    const calls = stack.calls('exec');
    const refusedAt = Math.min(
      ...calls.flatMap((call) => (call.status === 429 ? call.endedAt : [])),
    );
    expect(
      calls.slice(ALL).map((call) => call.startedAt - refusedAt >= RETRY_AFTER_MS - 50),
    ).toEqual(Array(ALL / 2).fill(true));
    later.release();

    const run = await stack.atRest(id);
    expect(run.nodes.map(({ status, attempts }) => [status, attempts])).toEqual(
      Array(ALL + 1).fill(['done', 1]),
    );
    // Of its 16 replies, 11 came after the cut: a round of 4, a round of 5, and 2 of a round of 7.
    expect(await limited()).toMatchObject([{ permits: 7 }]);
    await stack.atRest((await submit({ children: leaves(3) })).id);
    expect(await limited()).toEqual([]);
    const again = stack.hold({ step: 'exec' });
    await submit({ children });
    await again.reached(ALL);
    expect((await executors()).map(({ queues }) => queues.find(({ busy }) => busy > 0))).toEqual(
      Array(2).fill({ tier: 'sonnet', attested: true, slots: SLOTS, busy: SLOTS }),
    );
    again.release();
  });
}
