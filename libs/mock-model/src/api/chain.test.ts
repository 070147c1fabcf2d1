import type Anthropic from '@anthropic-ai/sdk';
import { expect, it } from '@jest/globals';
import { connect, HELLO, SONNET, toolNamed } from '../test/harness';

type Params = Anthropic.MessageCreateParamsNonStreaming;

/** Three turns with a tool call each, at messages 1, 3 and 5. */
async function converse(model = SONNET): Promise<Params> {
  const { client } = await connect({
    reply: () => ({ content: [{ type: 'tool_use', name: 'read', input: { a: 1, b: 2 } }] }),
  });
  const params: Params = {
    ...HELLO,
    model,
    system: 'Be brief.',
    tools: [toolNamed('read')],
    messages: [...HELLO.messages],
  };
  for (let turn = 0; turn < 3; turn += 1) {
    const { content } = await client.messages.stream(params).finalMessage();
    const { id } = content[1] as Anthropic.ToolUseBlock;
    params.messages.push(
      { role: 'assistant', content },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'A long file' }] },
    );
  }
  return params;
}

// A second mock, since a signature must not depend on the process that made it.
const resend = async (params: Params) => (await connect()).client.messages.create(params);

const blocks = (params: Params, index: number) => params.messages[index]?.content as object[];
const edit = (params: Params, index: number, change: object) =>
  Object.assign(blocks(params, index).at(-1) as object, change);
const dropThinking = (params: Params, ...indexes: number[]) =>
  indexes.forEach((index) => blocks(params, index).shift());

it.each<[string, (params: Params) => unknown]>([
  ['a changed system prompt', (params) => (params.system = 'Be brief. $3 is left.')],
  ['an added tool', (params) => params.tools?.push(toolNamed('write'))],
  ['a shortened tool result', (params) => edit(params, 2, { content: 'A…' })],
  ['old turns removed', (params) => params.messages.splice(1, 2)],
  ['thinking dropped from the middle', (params) => dropThinking(params, 3)],
])('refuses %s', async (_edit, change) => {
  const params = await converse();
  change(params);

  await expect(resend(params)).rejects.toThrow('bound to a different conversation');
});

it.each<[string, (params: Params) => unknown]>([
  ['another model', (params) => (params.model = 'claude-opus-5-6')],
  ['another effort', (params) => (params.output_config = { effort: 'low' })],
  ['tools turned off', (params) => (params.tool_choice = { type: 'none' })],
  ['a new marker', (params) => edit(params, 2, { cache_control: { type: 'ephemeral' } })],
  ['another order of keys', (params) => edit(params, 1, { input: { b: 2, a: 1 } })],
  ['a string as a block', (params) => (params.system = [{ type: 'text', text: 'Be brief.' }])],
  ['the oldest thinking dropped', (params) => dropThinking(params, 1)],
  ['the newest thinking dropped', (params) => dropThinking(params, 5)],
])('accepts %s', async (_edit, change) => {
  const params = await converse();
  change(params);

  await expect(resend(params)).resolves.toMatchObject({ stop_reason: 'end_turn' });
});

it('refuses thinking whose text was changed', async () => {
  const params = await converse();
  Object.assign(blocks(params, 1)[0] as object, { thinking: 'Something else' });

  await expect(resend(params)).rejects.toThrow('Invalid `signature`');
});

it("does not bill another model for Fable's thinking, which it cannot read", async () => {
  const params = await converse('claude-fable-5-2');
  const billed = async (model: string) => (await resend({ ...params, model })).usage.input_tokens;
  const [onFable, onSonnet] = [await billed('claude-fable-5-2'), await billed(SONNET)];

  dropThinking(params, 1, 3, 5);

  expect(onSonnet).toBe(await billed(SONNET));
  expect(onFable).toBeGreaterThan(onSonnet);
});
