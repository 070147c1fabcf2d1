import { expect, it, jest } from '@jest/globals';
import type { Message, MessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import { answered, calls, startRig, submit, use } from '../../test/rig';
import { watchDrafts } from './drafts';

const items = Array.from({ length: 200 }, (_, index) => `item number ${index}`);
const long = (name = 'submit') => calls(use(name, { word: 'done', items }));

it('passes on the answer as it grows, every 200 ms at most', async () => {
  const rig = await startRig([{ ...long(), streamMs: 1500 }]);
  const drafts: { at: number; count: number }[] = [];

  const result = await rig.run({
    onDraft: (input) => {
      const count = (input as { items?: string[] }).items?.length ?? 0;
      drafts.push({ at: performance.now(), count });
    },
  });

  expect(result).toEqual(answered());
  expect(drafts.length).toBeGreaterThan(1);
  for (const [index, { at, count }] of drafts.slice(1).entries()) {
    expect(at - drafts[index]!.at).toBeGreaterThanOrEqual(200);
    expect(count).toBeGreaterThan(drafts[index]!.count);
  }
});

it("makes no draft of another tool's input, or of an answer that comes at once", async () => {
  const rig = await startRig([
    { ...long('fail'), streamMs: 500 },
    { ...submit(), latencyMs: 300 },
  ]);
  const onDraft = jest.fn();

  expect(await rig.run({ onDraft })).toEqual(answered());
  expect(onDraft).not.toHaveBeenCalled();
});

it('asks for eager streaming of submit alone, and only for a listener', async () => {
  const rig = await startRig([submit(), submit()]);
  const eager = (call: number) =>
    rig.body(call).tools?.filter((tool) => 'eager_input_streaming' in tool);

  await rig.run({ onDraft: jest.fn() });
  await rig.run({ journal: rig.newJournal() });

  expect(eager(0)).toMatchObject([{ name: 'submit', eager_input_streaming: true }]);
  expect(eager(1)).toEqual([]);
});

it('does not lose the reply to a listener that throws', async () => {
  const rig = await startRig([{ ...long(), streamMs: 800 }]);
  const onDraft = jest.fn(() => {
    throw new Error('No room');
  });

  expect(await rig.run({ onDraft })).toEqual(answered());
  expect(onDraft).toHaveBeenCalled();
  expect(rig.mock.calls).toHaveLength(1);
});

it('parses a bounded multiple of a long answer, however slowly it comes', () => {
  let [now, length, parsed] = [0, 0, 0];
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now);
  const block = {
    type: 'tool_use',
    name: 'submit',
    get input() {
      return (parsed += length);
    },
  };
  const delta = { type: 'input_json_delta', partial_json: 'x'.repeat(10) };
  const event = { type: 'content_block_delta', index: 0, delta } as MessageStreamEvent;
  const listen = watchDrafts(jest.fn());

  while (length < 80_000) {
    [now, length] = [now + 250, length + 10];
    listen(event, { content: [block] } as unknown as Message);
  }
  clock.mockRestore();

  expect(parsed).toBeGreaterThan(length);
  expect(parsed).toBeLessThan(40 * length);
});
