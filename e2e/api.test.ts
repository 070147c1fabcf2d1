import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { evolve, viewRun } from '@echelon/domain';
import { tempDir, until } from '@echelon/testing';
import { afterEach, describe, expect, it } from '@jest/globals';
import { io } from 'socket.io-client';
import which from 'which';
import { makeRepository } from './support/repository';
import { leaf, leaves, TOKEN, useStack } from './support/stack';

const NO_RUN = '00000000-0000-4000-8000-000000000000';
const oneLeaf = { root: { children: [leaf('a')] } };

describe('the gateway', () => {
  const stack = useStack();
  const sockets = [];
  const open = (token) =>
    sockets[sockets.push(io(stack.url, { auth: { token }, forceNew: true })) - 1];
  afterEach(() => sockets.splice(0).forEach((socket) => socket.disconnect()));

  it('describes its routes, and refuses each one without the token', async () => {
    const { id } = await stack.run(oneLeaf);
    expect((await fetch(`${stack.url}/docs`)).status).toBe(200);
    const { paths } = await (await fetch(`${stack.url}/docs-json`)).json();
    expect(paths['/v1/runs'].post.requestBody.content['application/json'].schema.required).toEqual([
      'prompt',
    ]);
    const routes = Object.entries(paths)
      .filter(([path]) => path !== '/healthz' && path !== '/sign-in')
      .flatMap(([path, methods]) =>
        Object.keys(methods).map((method) => [method, path.replace(/{\w+}/g, id)]),
      );
    expect(routes.length).toBeGreaterThanOrEqual(13);

    for (const [method, path] of [...routes, ['get', '/V1/runs']]) {
      for (const authorization of ['', 'Bearer ', 'Bearer wrong', TOKEN]) {
        const { status, type } = await stack.request(method, path, undefined, { authorization });
        expect([path, status, type]).toEqual([
          path,
          401,
          'application/problem+json; charset=utf-8',
        ]);
      }
    }
  });

  it.each([undefined, '', 'wrong', [TOKEN]])(
    'refuses a socket with the token %j',
    async (token) => {
      const [error] = await once(open(token), 'connect_error');

      expect(error.message).toContain('token');
    },
  );

  // Only Linux answers on the whole loopback range, where a wider listener would show.
  it('listens on 127.0.0.1 alone', async () => {
    const socket = connect({ host: '127.0.0.2', port: stack.port, timeout: 1000 });
    const answer = await new Promise((resolve) => {
      for (const event of ['connect', 'error', 'timeout']) socket.on(event, () => resolve(event));
    });
    socket.destroy();

    expect(answer).not.toBe('connect');
  });

  it.each([
    [{ prompt: 'Go.', budget: 5 }, 'budget', /no such field/],
    [{ prompt: ' \n' }, 'prompt', /empty/],
    [{}, 'prompt', /what to build/],
    [{ prompt: 'x'.repeat(100_001) }, 'prompt', /over 100000/],
    [{ prompt: 'Go.', budgetUsd: -1 }, 'budgetUsd', />0/],
    [{ prompt: 'Go.', maxDepth: 1.5 }, 'maxDepth', /int/],
    [{ prompt: 'Go.', repo: '/no/such/folder' }, 'repo', /no\/such\/folder/],
    [{ prompt: 'Go.', repo: '--upload-pack=x' }, 'repo', /absolute path/],
    [{ prompt: 'Go.', repo: makeRepository().path, ref: 'nope' }, 'ref', /nope/],
    [{ prompt: 'Go.', ref: 'main' }, 'ref', /needs a repo/],
  ])('names the field and the fix of bad input %#', async (input, field, message) => {
    const before = await stack.client.list();

    const { status, body } = await stack.request('POST', '/v1/runs', input);

    expect(status).toBe(400);
    expect(body.errors).toEqual([{ field, message: expect.stringMatching(message) }]);
    expect((await stack.client.list()).runs).toHaveLength(before.runs.length);
  });

  it.each([
    ['POST', '/v1/runs', '{"prompt": ', 400],
    ['POST', '/v1/runs', undefined, 400],
    ['POST', '/v1/runs', `"${'x'.repeat(2 ** 20)}"`, 413],
    ['GET', '/v1/runs?cursor=abc', undefined, 400],
    ['GET', '/v1/runs/not-an-id', undefined, 404],
    ['POST', `/v1/runs/${NO_RUN}/cancel`, undefined, 404],
    ['GET', '/v1/nothing', undefined, 404],
  ])('answers a bad %s %s with a problem document', async (method, path, body, status) => {
    expect(await stack.request(method, path, body)).toMatchObject({
      status,
      type: expect.stringContaining('application/problem+json'),
      body: { status, detail: expect.stringMatching(/\w+ \w+/) },
    });
  });

  it("takes the start of a run's id for the id, from four characters", async () => {
    const { id } = await stack.client.submit({ prompt: 'Go.', budgetUsd: 0.001 });

    expect((await stack.client.command(id.slice(0, 8).toUpperCase(), 'cancel')).id).toBe(id);
    expect((await stack.request('GET', `/v1/runs/${id.slice(0, 3)}`)).status).toBe(404);
  });

  it('makes one run of requests that share an Idempotency-Key', async () => {
    const post = (prompt) =>
      stack.request(
        'POST',
        '/v1/runs',
        { prompt, budgetUsd: 0.001 },
        { 'idempotency-key': 'once' },
      );

    const answers = await Promise.all([post('Go.'), post('Go.'), post('Go.')]);

    expect(answers.map(({ status }) => status)).toEqual([201, 201, 201]);
    expect(new Set(answers.map(({ body }) => body.id)).size).toBe(1);
    expect((await post('Something else.')).status).toBe(409);
  });

  it('lists runs newest first, a page at a time', async () => {
    const ids = [];
    for (let n = 0; n < 3; n++)
      ids.unshift((await stack.client.submit({ prompt: 'Go.', budgetUsd: 0.001 })).id);

    const first = (await stack.request('GET', '/v1/runs?limit=2')).body;
    const second = (await stack.request('GET', `/v1/runs?limit=200&cursor=${first.next}`)).body;

    expect([...first.runs, second.runs[0]].map((run) => run.id)).toEqual(ids);
    expect(second.next).toBeNull();
  });

  it('sends a socket every event once and in order, from wherever it left off', async () => {
    const { id } = await stack.submit({ latencyMs: { exec: 100 }, root: { children: leaves(6) } });
    const received = [];
    const follow = () =>
      open(TOKEN)
        .on('events', (events) => received.push(...events))
        .emit('subscribe', { runId: id, after: received.length });

    const first = follow();
    await until(() => received.length > 5, 'the first events');
    first.off().disconnect();
    follow();
    await until(() => received.at(-1).type === 'run.succeeded', 'the last event');

    expect(received).toEqual(await stack.events(id));
    expect(received.map(({ seq }) => seq)).toEqual(received.map((_, index) => index + 1));
    const folded = viewRun(evolve(null, received), { spentNanos: 0, unconfirmedNanos: 0 }, 0);
    expect(folded.nodes).toEqual((await stack.client.get(id)).nodes);
  });

  it.each([
    [{ runId: NO_RUN }, 404],
    ['nonsense', 400],
  ])('tells a socket what is wrong with %j', async (request, status) => {
    const [problem] = await once(open(TOKEN).emit('subscribe', request), 'problem');

    expect(problem.status).toBe(status);
  });
});

describe('with no key and no working sandbox', () => {
  const bin = tempDir();
  for (const name of ['git', 'sh', 'bash', 'env', 'id', 'chown'])
    symlinkSync(which.sync(name), join(bin, name));
  const stack = useStack({ env: { PATH: bin, ANTHROPIC_API_KEY: '', ECHELON_SANDBOX: 'on' } });

  it('refuses every run, with the fixes', async () => {
    const { status, body } = await stack.request('POST', '/v1/runs', { prompt: 'Go.' });

    expect(status).toBe(409);
    expect(body.detail).toContain('ANTHROPIC_API_KEY is not set');
    // macOS brings its sandbox with it.
    expect(/install.*bubblewrap/.test(body.detail)).toBe(process.platform === 'linux');
    expect((await stack.client.list()).runs).toEqual([]);
  });
});
