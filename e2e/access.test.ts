import { once } from 'node:events';
import { Client, signIn } from '@echelon/client';
import { describeWith, freePort, startPostgres } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { io } from 'socket.io-client';
import { region, sees, useDashboard } from './support/dashboard';
import { everythingIn, query } from './support/database';
import { person } from './support/person';
import { leaf, Stack, TOKEN } from './support/stack';

const NO_RUN = '00000000-0000-4000-8000-000000000000';
const oneLeaf = { root: { children: [leaf('a')] } };

const stack = new Stack();
const sockets = [];
let postgres, secondUrl;
let made = 0;

beforeAll(async () => {
  postgres = await startPostgres();
  stack.extraEnv = { DATABASE_URL: postgres.url };
  await stack.start();
  const port = await freePort();
  await stack.serve('second', ['--only', 'gateway', '--port', `${port}`]);
  secondUrl = `http://127.0.0.1:${port}`;
});
afterEach(() => {
  for (const socket of sockets.splice(0)) socket.disconnect();
  return stack.cancelRuns();
});
afterAll(() => stack.stop().finally(() => postgres.stop()));

async function holder(scope, url = stack.url) {
  const { name, token } = await stack.client.access.createToken({
    name: `${scope}-${++made}`,
    scope,
  });
  return { name, token, client: new Client(url, token) };
}

async function sessionOf(client) {
  const session = await signIn(secondUrl, (await client.signInCode()).code);
  return { ...session, client: new Client(stack.url, session.token) };
}

/** Connects to the second gateway. `ended` gives what the socket was told when it was closed. */
async function listen(token) {
  const socket = io(secondUrl, { auth: { token }, forceNew: true, transports: ['websocket'] });
  sockets.push(socket);
  const ended = Promise.all([once(socket, 'problem'), once(socket, 'disconnect')]);
  await once(socket, 'connect');
  return { socket, ended: ended.then(([[problem]]) => problem) };
}

const refusedWith = (status) => ({ problem: { status } });

it('lets each scope use these routes, and no other', async () => {
  const { paths } = (await stack.request('GET', '/docs-json')).body;
  const routes = Object.entries(paths)
    .filter(([path]) => path.startsWith('/v1/'))
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((verb) => `${verb.toUpperCase()} ${path}`),
    );
  const openTo = async ({ token }) => {
    const open = [];
    for (const route of routes) {
      const [method, path] = route.replace(/{\w+}/g, NO_RUN).split(' ');
      const headers = { authorization: `Bearer ${token}` };
      const { status } = await stack.request(method, path, undefined, headers);
      expect([route, status === 401 || status >= 500]).toEqual([route, false]);
      if (status !== 403) open.push(route);
    }
    return open.sort();
  };
  const reads = routes.filter((route) => route.startsWith('GET') && route !== 'GET /v1/tokens');
  const read = [...reads, 'POST /v1/sign-in-codes', 'DELETE /v1/session'];

  expect(routes.length - reads.length).toBeGreaterThan(12);
  expect(await openTo(await holder('read'))).toEqual(read.sort());
  expect(await openTo(await holder('agent'))).toEqual(
    [...read, 'POST /v1/runs', 'POST /v1/bases/lookup', 'PUT /v1/bases/{commit}'].sort(),
  );
  expect(await openTo(await holder('full'))).toEqual(routes.toSorted());
});

it('records who took each action, and nobody for what follows from it', async () => {
  const [bot, ada] = [await holder('agent'), await holder('full', secondUrl)];
  await stack.script(oneLeaf);
  const { id } = await bot.client.submit({ prompt: 'Go.', interactive: true, previews: false });
  stack.runIds.push(id);
  const [item] = (await stack.atRest(id)).attention;
  stack.hold({ step: 'plan' });

  await expect(bot.client.answer(id, item.id, { approved: true })).rejects.toThrow(
    /only read and submit/,
  );
  await ada.client.answer(id, item.id, { approved: true });
  await ada.client.setBudget(id, { budgetUsd: 30 });
  await ada.client.command(id, 'pause');
  await ada.client.edit(id, { nodeId: 'root', version: 1, field: 'brief', value: 'Stop.' });
  await stack.client.command(id, 'cancel');

  const events = await stack.events(id);
  expect(Object.fromEntries(events.map(({ type, actor }) => [type, actor]))).toMatchObject({
    'run.created': bot.name,
    'goal.proposed': undefined,
    'goal.refined': ada.name,
    'step.opened': undefined,
    'budget.changed': ada.name,
    'run.paused': ada.name,
    'node.edited': ada.name,
    'run.cancelled': 'operator',
  });
  expect((await bot.client.versions(id, 'root'))[0].ending).toMatchObject({ actor: ada.name });
});

it('ends all that a revoked token had, on every gateway, and nothing of any other', async () => {
  const { id } = await stack.client.submit({ prompt: 'Go.', budgetUsd: 0.001 });
  stack.runIds.push(id);
  const belongings = async () => {
    const { name, token, client } = await holder('read', secondUrl);
    const session = await sessionOf(client);
    const links = [(await client.previews(id))[0].url, (await session.client.previews(id))[0].url];
    const listeners = [await listen(token), await listen(session.token)];
    return { name, token, client, session, links, listeners, ...(await client.signInCode()) };
  };
  const [gone, kept] = [await belongings(), await belongings()];
  const statuses = ({ links }) => Promise.all(links.map(async (url) => (await fetch(url)).status));

  await stack.client.access.revokeToken(gone.name);

  for (const { ended } of gone.listeners) expect(await ended).toMatchObject({ status: 401 });
  for (const { client } of [gone, gone.session])
    await expect(client.list()).rejects.toMatchObject(refusedWith(401));
  await expect(signIn(secondUrl, gone.code)).rejects.toMatchObject(refusedWith(403));
  expect([await statuses(gone), await statuses(kept)]).toEqual([
    [403, 403],
    [200, 200],
  ]);
  expect(kept.listeners.map(({ socket }) => socket.connected)).toEqual([true, true]);

  const stored = (await everythingIn(postgres.url)) + stack.output;
  expect(stored).toContain(kept.name);
  for (const secret of [kept.token, kept.session.token, kept.code, TOKEN])
    expect(stored).not.toContain(secret);
});

describe('a sign-in code', () => {
  it("gives one of many callers a session with its token's name and scope", async () => {
    const { name, token, client } = await holder('agent');
    const { code } = await client.signInCode();

    const tries = await Promise.allSettled(
      [stack.url, secondUrl, stack.url, secondUrl].map((url) => signIn(url, code)),
    );

    const sessions = tries.flatMap(({ value }) => value ?? []);
    expect(sessions).toMatchObject([{ name, scope: 'agent' }]);
    expect(sessions[0].token).not.toBe(token);
    await expect(signIn(stack.url, sessions[0].token)).rejects.toMatchObject(refusedWith(403));
  });

  it('expires, and so does its session, which can make nothing that lasts longer', async () => {
    const { client, token } = await sessionOf(stack.client);
    const { code } = await stack.client.signInCode();
    const { ended } = await listen(token);
    await expect(client.signInCode()).rejects.toThrow('session cannot');
    await expect(client.access.createToken({ name: 'x', scope: 'full' })).rejects.toThrow(
      'session cannot',
    );

    await query(
      postgres.url,
      "UPDATE sign_ins SET expires_at = expires_at - interval '15 minutes'",
    );
    await expect(signIn(stack.url, code)).rejects.toThrow('expired');
    expect(await client.access.me()).toMatchObject({ name: 'operator', scope: 'full' });

    await query(postgres.url, "UPDATE sign_ins SET expires_at = expires_at - interval '7 days'");
    await expect(client.list()).rejects.toMatchObject(refusedWith(401));
    expect(await ended).toMatchObject({ status: 401 });
  });

  it('has its session ended by signing out', async () => {
    const { client } = await sessionOf(stack.client);

    await client.access.signOut();

    await expect(client.list()).rejects.toMatchObject(refusedWith(401));
  });
});

describe('`echelon token`', () => {
  const { echelon } = person();
  const token = (args, secret = TOKEN) =>
    echelon(['token', ...args], { ECHELON_URL: stack.url, ECHELON_TOKEN: secret });

  it('makes, lists and revokes, and frees the name', async () => {
    const { stdout: secret } = await token(['create', 'ci']);
    const [twice, reserved, weak] = await Promise.all([
      token(['create', 'ci']),
      token(['create', 'Operator']),
      token(['list'], secret),
    ]);
    expect([twice, reserved, weak]).toMatchObject([
      { exitCode: 2, stderr: expect.stringContaining('already') },
      { exitCode: 2, stderr: expect.stringContaining('ECHELON_TOKEN') },
      { exitCode: 2, stderr: expect.stringContaining('"ci" is read-only') },
    ]);

    expect((await token(['revoke', 'ci'])).exitCode).toBe(0);
    await expect(stack.client.access.revokeToken('ci')).rejects.toMatchObject(refusedWith(404));
    await stack.client.access.createToken({ name: 'ci', scope: 'full' });

    const { stdout } = await token(['list']);
    expect(stdout).toMatch(/\nci +read .* by operator .* by operator\nci +full .* by operator$/);
    await expect(new Client(stack.url, secret).list()).rejects.toMatchObject(refusedWith(401));
  });
});

describeWith(['chromium'], 'the dashboard', () => {
  const open = useDashboard(stack);

  it('shows a run to a read-only token, says why it cannot act, and leaves when it is revoked', async () => {
    const { name, client } = await holder('read');
    const { id } = await stack.run(
      { ...oneLeaf, goal: { brief: 'Greet.' } },
      { interactive: true },
    );
    const page = await open(`/runs/${id}`, await client.signInCode());

    const card = region(page, 'Approve the goal');
    await sees(card, 'Greet.');
    await sees(card, `The token "${name}" is read-only.`);
    await sees(page.getByRole('banner'), 'Read-only');
    expect(await page.getByRole('button', { name: /^(Approve|Send back|Pause)/ }).count()).toBe(0);

    await stack.client.access.revokeToken(name);
    await sees(page, 'its token was revoked');
  });
});
