import { Database } from '@echelon/store';
import { describeWith, startPostgres, startRedis, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import { Webhook } from 'standardwebhooks';
import { BIN } from './support/bin';
import { makeSecret, Receiver } from './support/receiver';
import { leaf, Stack } from './support/stack';

const PUBLIC_URL = 'https://echelon.example.com';
const SECRETS = [makeSecret(), makeSecret()];
const idOf = ({ headers }) => headers['webhook-id'];

/** A stack with two endpoints: `ci` is signed, and `team-chat` takes Slack's form. */
function useWebhooks(queues) {
  const [ci, chat] = [new Receiver(), new Receiver()];
  const webhooks = [
    { name: 'ci', timeoutSeconds: 2 },
    { name: 'team-chat', format: 'slack', events: ['run.needs_person', 'run.succeeded'] },
  ];
  const stack = new Stack({ config: { webhooks, repositories: { allowedRoots: ['/'] } } });
  const rig = {
    ...{ stack, ci, chat, database: null },
    /** A run that has got no further than its first call. */
    start: () => {
      stack.hold({ step: 'refine' });
      return stack.submit({ root: { children: [leaf('a')] } });
    },
    settled: () =>
      until(async () => {
        const view = await stack.client.webhooks.list();
        return view.endpoints.every(({ pending }) => pending === 0) && view;
      }, 'the outbox to empty'),
  };

  beforeAll(async () => {
    await Promise.all([ci.start(), chat.start()]);
    stack.servers = await Promise.all([
      startPostgres(),
      ...(queues === 'redis' ? [startRedis()] : []),
    ]);
    stack.extraEnv = {
      DATABASE_URL: stack.servers[0].url,
      REDIS_URL: stack.servers[1]?.url,
      ECHELON_PUBLIC_URL: PUBLIC_URL,
      ECHELON_WEBHOOK_CI_URL: ci.url,
      ECHELON_WEBHOOK_CI_SECRET: SECRETS.join(' '),
      ECHELON_WEBHOOK_TEAM_CHAT_URL: chat.url,
    };
    await stack.start();
    rig.database = await Database.open(stack.env.DATABASE_URL);
  });
  afterEach(async () => {
    await stack.cancelRuns();
    await rig.settled();
    for (const receiver of [ci, chat]) receiver.reset();
  });
  afterAll(async () => {
    await rig.database.close();
    await stack.stop();
    for (const receiver of [ci, chat]) receiver.stop();
  });
  return rig;
}

function survivesAKill({ stack, ci, chat, start, settled }) {
  it('are sent again under the same id after a gateway is killed in the middle of one', async () => {
    ci.answers.push('hang');
    const { id } = await start();
    await stack.client.command(id, 'cancel');
    await ci.received(1);

    await stack.kill('all', 'SIGKILL');
    if (stack.env.REDIS_URL) {
      const redis = new Redis(stack.env.REDIS_URL);
      await redis.flushall().finally(() => redis.disconnect());
    }
    await stack.serve();

    expect((await settled()).undelivered).toEqual([]);
    const [first, second] = ci.requests;
    expect([idOf(second), second.raw]).toEqual([idOf(first), first.raw]);
    expect(new Webhook(SECRETS[0]).verify(second.raw, second.headers)).toMatchObject({
      type: 'run.cancelled',
      data: { run: { id } },
    });
    expect(chat.requests).toEqual([]);
  });
}

describeWith(['redis'], 'webhooks on Redis', () => survivesAKill(useWebhooks('redis')));

describe('webhooks on PostgreSQL', () => {
  const rig = useWebhooks('postgres');
  const { stack, ci, chat, start, settled } = rig;
  const echelon = (...args) =>
    execa(process.execPath, [BIN, 'webhooks', ...args], {
      env: { ...stack.env, ECHELON_URL: stack.url },
      extendEnv: false,
      reject: false,
    });

  it('tell that a run needs a person and that it has ended, and outlast an error', async () => {
    ci.answers.push([503]);
    const title = '<!channel> @here & <https://example.com|click>';
    const waiting = await stack.run(
      { prompt: title, root: { children: [leaf('a', { approval: true })] } },
      { approvalPolicy: 'Everything.', previews: false },
    );
    await ci.received(1);
    const run = await stack.answer(waiting, { approved: true });
    await settled();

    const url = `${PUBLIC_URL}/runs/${run.id}`;
    const messages = new Map(ci.requests.map((request) => [idOf(request), request.body]));
    const { id, message } = waiting.attention[0];
    expect(ci.requests).toHaveLength(3);
    expect([...messages.values()]).toMatchObject([
      {
        type: 'run.needs_person',
        data: { run: { title, url }, needs: [{ id, kind: 'approval', nodeId: 'root/a', message }] },
      },
      { type: 'run.succeeded', data: { run: { url, branch: run.branch, commit: run.commit } } },
    ]);
    for (const { raw, headers, body } of ci.requests) {
      for (const secret of SECRETS) expect(new Webhook(secret).verify(raw, headers)).toEqual(body);
      expect(() => new Webhook(makeSecret()).verify(raw, headers)).toThrow(/signature/);
    }

    expect(chat.requests.map(idOf)).toEqual([...messages.keys()]);
    for (const { body } of chat.requests) {
      expect(body.text).toContain('&lt;!channel&gt; @\u200bhere &amp; &lt;https');
      expect(body.text.match(/<.*?>/g)).toEqual([`<${url}|Open the run>`]);
    }
  });

  it('are written with their events, or neither is', async () => {
    const { id } = await start();
    await rig.database.sql('ALTER TABLE webhooks ADD CONSTRAINT refused CHECK (false) NOT VALID');

    await expect(stack.client.command(id, 'cancel')).rejects.toThrow();
    expect(await stack.events(id, 'run.cancelled')).toEqual([]);

    await rig.database.sql('ALTER TABLE webhooks DROP CONSTRAINT refused');
    await stack.client.command(id, 'cancel');
    expect(await ci.received(1)).toMatchObject([{ body: { type: 'run.cancelled' } }]);
  });

  it('can be tested from the command line, which follows no redirect and has a timeout', async () => {
    ci.answers.push([204], [307, { location: chat.url }], 'hang');

    expect(await echelon('test', 'ci')).toMatchObject({ exitCode: 0 });
    const [{ raw, headers }] = ci.requests;
    expect(new Webhook(SECRETS[0]).verify(raw, headers)).toMatchObject({ type: 'webhook.test' });
    expect(await echelon('test', 'ci')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/307.*not followed.*ECHELON_WEBHOOK_CI_URL/),
    });
    expect(chat.requests).toEqual([]);
    expect((await stack.client.webhooks.test('ci')).error).toMatch(/did not answer within 2 s/);
    await expect(stack.client.webhooks.test('cd')).rejects.toThrow(/Choose from ci, team-chat/);
  });

  it('are listed once they are given up on, and sent again when the operator asks', async () => {
    ci.answers.push([410]);
    const { id } = await start();
    await stack.client.command(id, 'cancel');
    await settled();

    const { stdout } = await echelon();
    expect(stdout).toMatch(/^ci +standard +\d+ +0 +1$/m);
    expect(stdout).toMatch(new RegExp(`^ci +run.cancelled +${id.slice(0, 8)} +1 +given up$`, 'm'));
    expect(stdout).toContain('ci: The endpoint answered 410 Gone.');

    expect((await echelon('retry', 'ci')).stdout).toContain('Sending 1 message again.');
    expect((await settled()).undelivered).toEqual([]);
    expect(ci.requests.map(idOf)).toEqual(Array(2).fill(idOf(ci.requests[0])));
  });

  survivesAKill(rig);

  it('leave no address or secret in a log, a table or an answer', async () => {
    ci.answers.push([410]);
    await stack.client.command((await start()).id, 'cancel');
    chat.answers.push('cut');
    const answers = [await settled(), await stack.client.webhooks.test('team-chat')];
    const tables = await rig.database.sql(
      `SELECT query_to_xml(format('TABLE %I.%I', schemaname, tablename), true, false, '')
       FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
    );

    const all = JSON.stringify([answers, tables, stack.output]);
    for (const said of [
      'Gave up on a webhook',
      'could not be reached',
      '<endpoint>ci</endpoint>',
    ]) {
      expect(all).toContain(said);
    }
    const secrets = [ci.path, chat.path, ...SECRETS.map((secret) => secret.slice(6))];
    expect(secrets.filter((secret) => all.includes(secret))).toEqual([]);
  });
});
