import type Anthropic from '@anthropic-ai/sdk';
import { afterEach, expect, it, jest } from '@jest/globals';
import { connect, HELLO, say, toolNamed } from '../test/harness';

type Params = Anthropic.MessageCreateParamsNonStreaming;

const MARKER = { type: 'ephemeral' } as const;
const MINUTE_MS = 60_000;

const shared = (characters = 5000, ttl: '5m' | '1h' = '5m'): Params => ({
  ...HELLO,
  system: [{ type: 'text', text: 'x'.repeat(characters), cache_control: { ...MARKER, ttl } }],
});

async function meter() {
  const { client, mock } = await connect();
  const send = async (params: Params) => {
    const { usage } = await client.messages.stream(params).finalMessage();
    return {
      input: usage.input_tokens,
      written: usage.cache_creation_input_tokens ?? 0,
      read: usage.cache_read_input_tokens ?? 0,
    };
  };
  return { send, mock };
}

afterEach(() => void jest.restoreAllMocks());

it('writes up to the marker, and a sibling reads that much', async () => {
  const { send } = await meter();

  const first = await send(shared());
  const sibling = await send({ ...shared(), messages: [{ role: 'user', content: 'Howdy' }] });

  expect(first.written).toBeCloseTo(2000, -2);
  expect(first.read).toBe(0);
  expect(sibling).toEqual({ input: first.input, written: 0, read: first.written });
});

it.each<[string, Params, Partial<Params>]>([
  ['with no marker', { ...HELLO, system: 'x'.repeat(5000) }, {}],
  ['below the minimum prefix', shared(1200), {}],
  ["below Haiku 4.5's minimum", { ...shared(), model: 'claude-haiku-4-5' }, {}],
  ['on another model', shared(), { model: 'claude-opus-5-6' }],
  ['with other tools', shared(), { tools: [toolNamed('read')] }],
])('reads nothing %s', async (_rule, params, change) => {
  const { send } = await meter();
  await send(params);

  expect((await send({ ...params, ...change })).read).toBe(0);
});

it('loses only the messages when tool_choice changes', async () => {
  const { send } = await meter();
  const { written: system } = await send(shared());
  const params = { ...shared(), cache_control: MARKER };
  await send(params);

  expect((await send(params)).read).toBeGreaterThan(system);
  expect((await send({ ...params, tool_choice: { type: 'none' } })).read).toBe(system);
});

const texts = (count: number): Anthropic.MessageParam[] =>
  Array.from({ length: count }, () => ({ role: 'user', content: 'More' }));

function toolRound(count: number): Anthropic.MessageParam[] {
  const ids = Array.from({ length: count }, (_, index) => `call_${index}`);
  return [
    {
      role: 'assistant',
      content: ids.map((id) => ({ type: 'tool_use', id, name: 'a', input: {} })),
    },
    { role: 'user', content: ids.map((id) => ({ type: 'tool_result', tool_use_id: id })) },
  ];
}

it.each([
  { added: '19 blocks', more: texts(19), hit: true },
  { added: '20 blocks', more: texts(20), hit: false },
  { added: '30 calls and their results', more: toolRound(30), hit: true },
])('looks back 20 positions: after $added, a hit is $hit', async ({ more, hit }) => {
  const { send } = await meter();
  const params = { ...HELLO, system: 'x'.repeat(5000), cache_control: MARKER };
  const { written } = await send(params);

  const { read } = await send({ ...params, messages: [...HELLO.messages, ...more] });

  expect(read).toBe(hit ? written : 0);
});

it.each([
  { ttl: '5m', minutes: [0, 4, 8, 13] },
  { ttl: '1h', minutes: [0, 59, 118, 178] },
] as const)('keeps an entry for $ttl from its last use', async ({ ttl, minutes }) => {
  const { send } = await meter();
  const hits = [];

  for (const minute of minutes) {
    jest.spyOn(Date, 'now').mockReturnValue(minute * MINUTE_MS);
    hits.push((await send(shared(5000, ttl))).read > 0);
  }

  expect(hits).toEqual([false, true, true, false]);
});

it('prices a write for an hour at twice the input rate', async () => {
  const { send, mock } = await meter();

  const { input, written } = await send(shared(5000, '1h'));

  expect(mock.billedUsd()).toBeCloseTo((input * 2 + written * 4 + 10) / 1e6, 9);
});

it('has nothing to read until the first response has begun', async () => {
  const { client, mock } = await connect({
    reply: () => ({ ...say('Hi'), latencyMs: mock.calls.length === 1 ? 60_000 : 0 }),
  });
  await client.messages.create({ ...shared(), stream: true });

  const { usage } = await client.messages.create(shared());

  expect(usage.cache_read_input_tokens).toBe(0);
  expect(usage.cache_creation_input_tokens).toBeGreaterThan(0);
});
