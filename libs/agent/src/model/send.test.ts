import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Message } from '@anthropic-ai/sdk/resources/messages';
import { costOf, LIST_PRICES, toNanos } from '@echelon/domain';
import { afterEach, expect, it, jest } from '@jest/globals';
import { answered, calls, FIRST, KEY, startRig, stopped, submit, use } from '../../test/rig';
import { usageOf } from './send';

afterEach(() => void jest.restoreAllMocks());

const add = calls(use('add', { text: 'one' }));

it.each([
  { fault: 'an error event', reply: { stream: 'error' as const } },
  { fault: 'a reset', reply: { stream: 'reset' as const } },
  { fault: 'an early close', reply: { stream: 'close' as const } },
  { fault: 'silence', reply: { stream: 'stall' as const }, limits: { streamIdleMs: 500 } },
  { fault: 'endless pings', reply: { latencyMs: 1e6 }, limits: { callDeadlineMs: 500 } },
])('discards a stream after $fault, charges its reservation and retries', async (row) => {
  const rig = await startRig([{ ...add, ...row.reply }, submit(), submit()]);

  expect(await rig.run({}, row.limits)).toEqual(answered());
  expect(rig.journal.rows[0]?.charge).toBeNull();
  expect(rig.lines).toEqual([]);
});

it('charges only the prompt of a stream that the API ends before any output', async () => {
  const rig = await startRig([{ stream: 'error' }, submit()]);

  expect(await rig.run()).toEqual(answered());
  expect(rig.journal.spentNanos).toBe(toNanos(rig.mock.billedUsd()));
});

it.each(['{"word": "say "hi""}', '{"word": "half", "notes": "left op'])(
  'asks again after the input %s, and charges what it cost',
  async (json) => {
    const rig = await startRig([
      calls({ type: 'tool_use', name: 'submit', input: {}, json }),
      submit(),
    ]);

    expect(await rig.run({ onDraft: () => undefined })).toEqual(answered());
    expect(rig.journal.spentNanos).toBe(toNanos(rig.mock.billedUsd()));
  },
);

it.each([
  ['global', 12],
  ['us', 13.2],
])('prices a reply by where it was made: %s', (geo, usd) => {
  const usage = { input_tokens: 1e6, output_tokens: 1e6, inference_geo: geo };

  expect(costOf(LIST_PRICES[FIRST]!, usageOf({ usage } as Message))).toBe(toNanos(usd));
});

it('gives up on a server that never sends headers', async () => {
  const rig = await startRig(() => new Promise(() => undefined));

  expect(await rig.run({}, { streamIdleMs: 30 })).toEqual(stopped('unavailable', /timed out/));
  expect(rig.journal.rows.map((row) => row.charge)).toEqual(Array(6).fill(null));
});

it('charges nothing when no connection is made', async () => {
  const rig = await startRig([]);
  await rig.mock.close();

  expect(await rig.run()).toEqual(stopped('unavailable', /ECONNREFUSED.*ANTHROPIC_BASE_URL/));
  expect(rig.journal.spentNanos).toBe(0);
});

it.each([{ apiKey: 'sk-made\nup' }, { apiKey: 'sk-made…up' }, { baseUrl: 'not a url' }])(
  'halts for free when %j cannot be sent',
  async (options) => {
    const rig = await startRig([submit()]);

    const result = await rig.run({}, options);

    expect(result).toEqual(stopped('halted', /stray characters/));
    expect(JSON.stringify(result)).not.toContain('sk-made');
    expect(rig.journal.spentNanos).toBe(0);
  },
);

it("sends the job's headers and its own key, and nothing from the environment", async () => {
  const rig = await startRig([]);
  let headers: IncomingHttpHeaders = {};
  const server = createServer((request, response) => {
    headers = request.headers;
    response.writeHead(401, { connection: 'close' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  jest.replaceProperty(process, 'env', {
    ANTHROPIC_API_KEY: 'stray',
    ANTHROPIC_AUTH_TOKEN: 'stray',
    ANTHROPIC_BASE_URL: rig.mock.url,
    ANTHROPIC_CUSTOM_HEADERS: 'x-extra: stray\nauthorization: stray',
  });

  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await rig.run({ headers: { 'x-echelon-step': 'exec' } }, { baseUrl });
  server.close();

  expect(headers).toMatchObject({ authorization: `Bearer ${KEY}`, 'x-echelon-step': 'exec' });
  expect(JSON.stringify(headers)).not.toContain('stray');
});
