import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  configSchema,
  evolve,
  NO_PROJECT,
  type RunEvent,
  runInputSchema,
  viewRun,
} from '@echelon/domain';
import { until } from '@echelon/testing';
import { afterEach, describe, expect, it } from '@jest/globals';
import { Server } from 'socket.io';
import { Client, ProblemError, type RunUpdate, UnreachableError } from './index';

const at = '2026-01-01T00:00:00.000Z';
const { prompt, ...options } = runInputSchema.parse({ prompt: 'Add tags' });
const { ladder } = configSchema.parse({});
const spec = { id: 'r1', repo: '/shop', isLocal: true, ref: null, base: 'a', notices: [] };
const LOG: RunEvent[] = [
  {
    ...{ seq: 1, at, type: 'run.created', budget: { usd: 20, minutes: null } },
    run: { ...spec, prompt, options, ladder, project: NO_PROJECT },
  },
  { seq: 2, at, type: 'run.paused', cause: 'person', message: 'Paused.' },
  { seq: 3, at, type: 'run.resumed' },
  { seq: 4, at, type: 'previews.skipped' },
  { seq: 5, at, type: 'run.cancelled' },
];

let sockets: Server;
afterEach(() => sockets.close());

/** A gateway whose run has got as far as event `log.length`. It sends events one at a time. */
async function gateway(respond?: (request: IncomingMessage, response: ServerResponse) => void) {
  const state = { log: LOG.slice(0, 3), cursors: [] as number[] };
  const view = () => viewRun(evolve(null, state.log), { spentNanos: 0, unconfirmedNanos: 0 }, 0);
  const http = createServer(respond ?? ((_, response) => response.end(JSON.stringify(view()))));
  sockets = new Server(http);
  sockets.on('connection', (socket) => {
    socket.on('subscribe', ({ after }: { after: number }) => {
      state.cursors.push(after);
      for (const event of state.log.slice(after)) socket.emit('events', [event], 'r1');
    });
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return Object.assign(state, { client: new Client(url, 'token') });
}

describe('follow', () => {
  it('does not take a pause in the history for the present', async () => {
    const { client } = await gateway();

    const first = await client.follow('r1', () => undefined, { until: () => true });

    expect(first).toMatchObject({ view: { status: 'running', seq: 3 }, events: [] });
  });

  it.each([
    ['is cut', () => sockets.of('/').sockets.forEach((socket) => socket.conn.close())],
    ['is ended by the gateway', () => sockets.disconnectSockets()],
  ])('resumes from its cursor when the connection %s', async (_, drop) => {
    const fake = await gateway();
    const updates: RunUpdate[] = [];
    const followed = fake.client.follow('r1', (update) => updates.push(update));
    await until(() => updates.length > 0, 'the first update');

    fake.log = LOG;
    drop();

    expect((await followed).view.status).toBe('cancelled');
    expect(fake.cursors).toEqual([0, 3]);
    expect(updates.flatMap(({ events }) => events.map(({ seq }) => seq))).toEqual([4, 5]);
  });

  it('reports spend as it changes', async () => {
    const { client } = await gateway();
    const spend = { spentNanos: 2e9, unconfirmedNanos: 0 };

    const last = await client.follow('r1', () => sockets.emit('spend', spend, 'r1'), {
      until: ({ view }) => view.spentUsd > 0,
    });

    expect(last.view.spentUsd).toBe(2);
  });

  it('says that the gateway is lost, and gives up in the end', async () => {
    const { client } = await gateway();
    const connection: boolean[] = [];

    const followed = client.follow('r1', () => void sockets.close(), {
      patienceMs: 1500,
      onConnection: (isConnected) => connection.push(isConnected),
    });

    await expect(followed).rejects.toThrow(UnreachableError);
    expect(connection).toEqual([true, false]);
  });
});

describe('submit', () => {
  it('sends the same key again when the answer is lost', async () => {
    const keys: unknown[] = [];
    const { client } = await gateway((request, response) => {
      if (keys.push(request.headers['idempotency-key']) === 1) response.destroy();
      else response.end('{"id":"r1"}');
    });

    expect(await client.submit({ prompt })).toEqual({ id: 'r1' });
    expect(keys).toEqual([expect.any(String), keys[0]]);
  });

  it('passes a refusal on, without trying again', async () => {
    const problem = { type: 'about:blank', title: 'Conflict', status: 409, detail: 'No key.' };
    let requests = 0;
    const { client } = await gateway((_, response) => {
      requests++;
      response.writeHead(409).end(JSON.stringify(problem));
    });

    await expect(client.submit({ prompt })).rejects.toEqual(new ProblemError(problem));
    expect(requests).toBe(1);
  });
});
