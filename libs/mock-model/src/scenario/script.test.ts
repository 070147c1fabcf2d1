import type Anthropic from '@anthropic-ai/sdk';
import { describe, expect, it } from '@jest/globals';
import type { Scenario, ScenarioFault } from '..';
import { Conversation } from '../test/conversation';
import { connect, SONNET, until } from '../test/harness';

const EXEC = { step: 'exec', node: 'root/a' };

async function play(more: Partial<Scenario> = {}) {
  const attempts = [
    { run: ['make'], write: { 'a.txt': 'one', "it's gone": null }, summary: 'First' },
    { write: { 'a.txt': 'two' }, summary: 'Second' },
  ];
  const root = { children: [{ key: 'a', attempts, outputTokens: { exec: 700 } }] };
  const { client, mock } = await connect({ scenario: { prompt: 'Do it', root, ...more } });
  return { client, mock, talk: new Conversation(client) };
}

it('runs, writes and then submits each attempt, in one conversation', async () => {
  const { talk } = await play();
  const submits = (summary: string) => [{ name: 'submit', input: { status: 'done', summary } }];

  expect(await talk.next(EXEC)).toEqual([
    { name: 'bash', input: { command: 'make' } },
    { name: 'write', input: { file_path: 'a.txt', content: 'one' } },
    { name: 'bash', input: { command: "rm -f -- 'it'\\''s gone'" } },
  ]);
  expect(await talk.next(EXEC)).toMatchObject(submits('First'));
  expect(await talk.next(EXEC)).toMatchObject(submits('First'));
  for (const attempt of [2, 3]) {
    expect(await talk.next({ ...EXEC, attempt })).toMatchObject([{ input: { content: 'two' } }]);
    expect(await talk.next({ ...EXEC, attempt })).toMatchObject(submits('Second'));
  }
});

it('gives the same reply to a request that is sent again', async () => {
  const { talk } = await play();

  const [first, again] = [await talk.peek(EXEC), await talk.peek(EXEC)];

  expect(again.content).toEqual(first.content);
});

it("paces and bills only a step's first reply, by the node's own figures first", async () => {
  const { talk, mock } = await play({
    latencyMs: { exec: 1000 },
    outputTokens: { exec: 9000, plan: 500 },
  });

  await talk.answer(EXEC);
  await talk.answer({ step: 'plan' });

  expect(mock.calls.map(({ usage }) => usage.outputTokens)).toEqual([700, expect.any(Number), 500]);
  expect(mock.calls[1]?.usage.outputTokens).toBeLessThan(100);
  const slow = mock.calls.map(({ startedAt, endedAt }) => Number(endedAt) - startedAt >= 990);
  expect(slow).toEqual([true, false, false]);
});

it('spreads a reply over streamMs, and bills a client that leaves for what it heard', async () => {
  const { talk, mock } = await play({ streamMs: { plan: 1000 }, outputTokens: { plan: 1000 } });
  const times: number[] = [];

  await talk
    .stream({ step: 'plan' })
    .on('inputJson', () => times.push(Date.now()))
    .done();
  const left = talk.stream({ step: 'plan' });
  await expect(left.on('inputJson', () => left.abort()).done()).rejects.toThrow('abort');
  await until(() => mock.calls[1]?.endedAt);

  expect(Number(times.at(-1)) - Number(times[0])).toBeGreaterThan(400);
  expect(mock.calls[0]?.usage.outputTokens).toBe(1000);
  expect(mock.calls[1]?.usage.outputTokens).toBeLessThan(700);
});

it('carries its progress across a summary', async () => {
  const { talk, client } = await play();
  const afterSummary = async () => {
    const { content } = await talk.peek(EXEC, { tool_choice: { type: 'none' } });
    const summary = (content.at(-1) as Anthropic.TextBlock).text;
    return (await new Conversation(client, `Begin. ${summary}`).next(EXEC))[0]?.name;
  };

  expect(await afterSummary()).toBe('bash');
  await talk.next(EXEC);
  expect(await afterSummary()).toBe('submit');
});

it('refuses to call a tool that the request lacks', async () => {
  const { talk } = await play();

  await expect(talk.peek(EXEC, { tools: [] })).rejects.toMatchObject({ status: 400 });
});

describe('faults', () => {
  async function outcomes(faults: ScenarioFault[], count: number) {
    const { talk } = await play({ faults });
    const seen = [];
    while (seen.length < count) {
      const reply = talk.peek(EXEC).then((message) => message.stop_reason);
      seen.push(await reply.catch((error) => error.status ?? error.type));
    }
    return seen;
  }

  it('are used up in order', async () => {
    const faults: ScenarioFault[] = [
      { status: 429, times: 2 },
      { stream: 'error', step: 'exec', node: 'root/a', model: SONNET },
      { stopReason: 'refusal' },
    ];

    expect(await outcomes(faults, 5)).toEqual([
      429,
      429,
      'overloaded_error',
      'refusal',
      'tool_use',
    ]);
  });

  it('never end when times is null', async () => {
    expect(await outcomes([{ status: 529, times: null }], 3)).toEqual([529, 529, 529]);
  });

  it.each([{ step: 'plan' }, { node: 'root' }, { model: 'other' }] as const)(
    'spare a request that is not for %j',
    async (filter) => {
      expect(await outcomes([{ status: 500, ...filter }], 1)).toEqual(['tool_use']);
    },
  );

  it('give the content that goes with a stop reason', async () => {
    const { talk } = await play({
      faults: [{ stopReason: 'max_tokens' }, { stopReason: 'end_turn' }],
    });

    const [cut, ended, whole] = [
      await talk.peek(EXEC),
      await talk.peek(EXEC),
      await talk.peek(EXEC),
    ];

    expect(cut).toMatchObject({ stop_reason: 'max_tokens', usage: { output_tokens: 16_000 } });
    expect(cut.content.length).toBeLessThan(whole.content.length);
    expect(ended.content.map((block) => block.type)).toEqual(['thinking', 'text']);
  });
});
