import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, it } from '@jest/globals';
import { type Reply, startMockModel } from '..';
import { connect, HELLO, say, SONNET, toolNamed, until } from '../test/harness';

const FILE = { file_path: 'a.txt', content: '😀 line\n'.repeat(200) };
const WRITE: Reply = {
  content: [
    { type: 'text', text: 'Writing.' },
    { type: 'tool_use', name: 'write', input: FILE },
  ],
};

type Send = (client: Anthropic, params: typeof HELLO) => Promise<Anthropic.Message>;
const stream: Send = (client, params) => client.messages.stream(params).finalMessage();
const create: Send = (client, params) => client.messages.create(params);

describe.each([
  { way: 'streamed', send: stream },
  { way: 'in one piece', send: create },
])('a reply $way', ({ send }) => {
  it('arrives whole, led by thinking, and can be sent back', async () => {
    const { client } = await connect({ reply: () => WRITE });
    const params = { ...HELLO, tools: [toolNamed('write')] };

    const message = await send(client, params);

    expect(message.stop_reason).toBe('tool_use');
    expect(message.content).toMatchObject([
      { type: 'thinking', thinking: '', signature: expect.stringMatching(/.{20}/) },
      { type: 'text', text: 'Writing.' },
      { type: 'tool_use', name: 'write', input: FILE },
    ]);
    const { id } = message.content[2] as Anthropic.ToolUseBlock;
    const next = await client.messages.create({
      ...params,
      messages: [
        ...HELLO.messages,
        { role: 'assistant', content: message.content },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id }] },
      ],
    });
    expect(next.content[2]).not.toMatchObject({ id });
  });

  it('is cut at max_tokens, leaving a tool input that only looks valid', async () => {
    const { client, mock } = await connect({ reply: () => WRITE });

    const message = await send(client, { ...HELLO, max_tokens: 100 });

    expect(message).toMatchObject({ stop_reason: 'max_tokens', usage: { output_tokens: 100 } });
    expect((message.content[2] as Anthropic.ToolUseBlock).input).toEqual({ file_path: 'a.txt' });
    expect(mock.calls[0]?.usage.outputTokens).toBe(100);
  });

  it('is billed at the list price of the usage that it reports', async () => {
    const { client, mock } = await connect({ reply: () => ({ ...say('Hi'), outputTokens: 1000 }) });

    const { usage, stop_reason } = await send(client, HELLO);

    expect([usage.output_tokens, stop_reason]).toEqual([1000, 'end_turn']);
    expect(mock.billedUsd()).toBeCloseTo((usage.input_tokens * 2 + 1000 * 10) / 1e6, 9);
  });
});

it('stops where the context window fills', async () => {
  const { client } = await connect({ reply: () => WRITE, contextWindow: 200 });

  const { stop_reason, usage } = await stream(client, HELLO);

  expect(stop_reason).toBe('model_context_window_exceeded');
  expect(usage.input_tokens + usage.output_tokens).toBe(200);
});

it('lets a paused turn be sent back as the last message', async () => {
  const { client } = await connect({
    reply: ({ body }) =>
      body.messages.length === 1 ? { ...say('Searching'), stopReason: 'pause_turn' } : say('Done'),
  });
  const { content } = await stream(client, HELLO);

  const resumed = await client.messages.create({
    ...HELLO,
    messages: [...HELLO.messages, { role: 'assistant', content }],
  });

  expect(resumed.stop_reason).toBe('end_turn');
});

describe('faults', () => {
  it('sends a scripted error as the API would, and bills nothing', async () => {
    const { client, mock } = await connect({
      reply: () => ({ status: 429, errorCode: 'ramp_limit_exceeded', retryAfterSeconds: 7 }),
    });

    const error = await stream(client, HELLO).catch((thrown) => thrown);

    expect(error).toMatchObject({
      status: 429,
      type: 'rate_limit_error',
      errorCode: 'ramp_limit_exceeded',
    });
    expect(error.headers.get('retry-after')).toBe('7');
    expect(mock.calls).toMatchObject([{ status: 429, costUsd: 0 }]);
  });

  it.each([
    { fault: 'stall', thrown: Anthropic.APIConnectionTimeoutError },
    { fault: 'reset', thrown: Anthropic.APIConnectionError },
    { fault: 'error', thrown: Anthropic.APIError },
    { fault: 'close', thrown: Anthropic.AnthropicError },
  ] as const)(
    'breaks a stream by $fault, and bills the half it made',
    async ({ fault, thrown }) => {
      const { client, mock } = await connect({
        reply: () => ({ ...WRITE, outputTokens: 800, stream: fault }),
      });

      const impatient = client.withOptions({ streamIdleTimeout: 1000 });
      const error = await stream(impatient, HELLO).catch((cause) => cause);

      expect(error.constructor).toBe(thrown);
      expect(mock.calls[0]?.usage.outputTokens).toBe(400);
    },
  );

  it('bills a client that leaves for the share of the latency that it stayed', async () => {
    const { client, mock } = await connect({
      reply: () => ({ ...say('Hi'), outputTokens: 100_000, latencyMs: 60_000 }),
    });
    const open = await client.messages.create({ ...HELLO, max_tokens: 100_000, stream: true });
    await until(() => Date.now() - (mock.calls[0]?.startedAt ?? Infinity) > 500);

    open.controller.abort();

    await until(() => mock.calls[0]?.endedAt);
    expect(mock.calls[0]?.usage.outputTokens).toBeGreaterThan(0);
    expect(mock.calls[0]?.usage.outputTokens).toBeLessThan(50_000);
  });

  it('closes while a reply is still awaited, and bills its prompt', async () => {
    const { client, mock } = await connect({ reply: () => new Promise(() => undefined) });
    const failure = create(client, HELLO).catch((error) => error);
    await until(() => mock.calls[0]?.model);

    await mock.close();

    expect(await failure).toBeInstanceOf(Anthropic.APIConnectionError);
    expect(mock.calls[0]?.status).toBe(499);
    expect(mock.billedUsd()).toBeGreaterThan(0);
  });
});

describe('the record of calls', () => {
  it('names the caller, and is served to other processes', async () => {
    const { client, mock } = await connect();
    const caller = { run: 'r1', node: 'root/a', step: 'probe', version: 2, attempt: 1, risk: 0 };
    const headers = Object.entries(caller).map(([name, value]) => [
      `x-echelon-${name}`,
      `${value}`,
    ]);

    await client.messages.create(HELLO, { headers });

    expect(mock.calls).toMatchObject([{ ...caller, model: SONNET, status: 200 }]);
    expect(mock.calls[0]).not.toHaveProperty('body');
    const served = await (await fetch(`${mock.url}/mock/calls`)).json();
    expect(served).toEqual({ billedUsd: mock.billedUsd(), calls: mock.calls });
  });

  it('keeps bodies when asked, and prices only the models it knows', async () => {
    const { client, mock } = await connect({
      reply: () => ({ ...say('Hi'), outputTokens: 1000 }),
      keepBodies: true,
      prices: { local: { input: 1e-6, output: 1000, cacheWrite: 1, cacheRead: 1 } },
    });

    await create(client, { ...HELLO, model: 'local' });
    await create(client, { ...HELLO, model: 'unheard-of' });

    expect(mock.calls).toMatchObject([
      { costUsd: 1, body: { ...HELLO, model: 'local' } },
      { costUsd: 0, status: 200 },
    ]);
  });
});

it('lists models and counts tokens as a message would be billed', async () => {
  const { client } = await connect();
  const messages = [{ role: 'user' as const, content: 'x'.repeat(25_000) }];

  const counted = await client.messages.countTokens({ model: SONNET, messages });

  expect(counted.input_tokens).toBeCloseTo(10_000, -2);
  expect((await create(client, { ...HELLO, messages })).usage).toMatchObject(counted);
  expect((await client.models.list()).data.map((model) => model.id)).toContain(SONNET);
  expect(await client.models.retrieve('claude-haiku-4-5')).toMatchObject({ max_tokens: 64_000 });
});

it('listens on loopback, and fails on a port that is taken', async () => {
  const { hostname, port } = new URL((await connect()).mock.url);

  expect(hostname).toBe('127.0.0.1');
  await expect(startMockModel({ port: Number(port) })).rejects.toMatchObject({
    code: 'EADDRINUSE',
  });
});
