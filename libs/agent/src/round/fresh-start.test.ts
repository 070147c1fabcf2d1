import type { MockRequest, Reply } from '@echelon/mock-model';
import { expect, it } from '@jest/globals';
import { Crash } from '../../test/memory-journal';
import { answered, echo, failed, says, startRig, submit, tierOf, times } from '../../test/rig';

const NOTES = 'The word starts with a d.';
/** About 24,000 tokens. */
const bigRead = echo('0123456789', 6000);
const smallWindow = { tier: tierOf(['claude-haiku-4-5']) };

function summarising(turns: Reply[], summary = says(NOTES)) {
  return ({ body }: MockRequest) => (body.tool_choice?.type === 'none' ? summary : turns.shift()!);
}

it('starts afresh before the window overflows, from the brief, the feedback and a summary', async () => {
  const rig = await startRig(summarising([submit('first'), ...times(7, bigRead), submit()]));
  await rig.run(smallWindow);

  const result = await rig.run({ ...smallWindow, round: 'second', followUp: 'Look again.' });

  expect(result).toEqual(answered());
  expect(rig.mock.calls.map((call) => call.status)).toEqual(Array(10).fill(200));
  expect(rig.body(-2).tool_choice).toEqual({ type: 'none' });
  expect(rig.mock.calls.at(-2)?.usage.cacheWriteTokens).toBe(0);
  expect(rig.body(-1).messages).toHaveLength(1);
  expect(rig.toldText(-1)).toMatch(new RegExp(`^Find the word.\nLook again.\n[^]*${NOTES}`));
});

it('lets a model with a large window carry on at that size', async () => {
  const rig = await startRig([...times(7, bigRead), submit()]);

  expect(await rig.run()).toEqual(answered());
  expect(rig.body(-1).messages).toHaveLength(15);
});

it('does not summarise when it is the brief that is long', async () => {
  const rig = await startRig([echo('read'), submit()]);

  expect(await rig.run({ ...smallWindow, brief: 'word '.repeat(80_000) })).toEqual(answered());
  expect(rig.body(1).tool_choice).toBeUndefined();
});

it.each([
  { on: 'a prompt that is too long', turns: [bigRead] },
  { on: 'a 413', turns: [echo('read'), { status: 413 }] },
  {
    on: 'too many values',
    turns: [echo('read'), { status: 400, errorCode: 'request_json_values_limit_exceeded' }],
  },
  { on: 'a window that fills', turns: [echo('read'), { ...echo('cut'), outputTokens: 9999 }] },
])("starts afresh from the model's summary on $on", async ({ turns }) => {
  const rig = await startRig(summarising([...turns, submit()]), 5000);

  expect(await rig.run({ maxTokens: 16_000 })).toEqual(answered());
  expect(rig.body(-1).messages).toHaveLength(1);
  expect(rig.toldText(-1)).toContain(NOTES);
});

it.each([
  { summary: 'does not fit', reply: { status: 400, message: 'prompt is too long: 9 > 8' } },
  { summary: 'is empty', reply: {} },
  { summary: 'is refused', reply: { stopReason: 'refusal' } },
])('falls back on the latest steps if the summary $summary', async ({ reply }) => {
  const rig = await startRig(summarising([echo('a clue'), bigRead, submit()], reply), 5000);

  expect(await rig.run()).toEqual(answered());
  expect(rig.toldText(-1)).toMatch(/You called echo.*a clue[^]*It gave: "0123/);
});

it('waits out a rate limit on the summary', async () => {
  const rig = await startRig([bigRead, { status: 429 }, says(NOTES), submit()], 5000);

  expect(await rig.run()).toMatchObject({ type: 'unavailable' });
  expect(await rig.run()).toEqual(answered());
  expect(rig.toldText(-1)).toContain(NOTES);
});

it('does not buy a stored summary again', async () => {
  const rig = await startRig([bigRead, says(NOTES), submit()], 5000);
  rig.journal.crashAt = { write: 6, when: 'after' };
  await expect(rig.run()).rejects.toThrow(Crash);
  expect(rig.body(-1).tool_choice).toEqual({ type: 'none' });

  expect(await rig.run()).toEqual(answered());
  expect(rig.mock.calls).toHaveLength(4);
});

it('fails if the brief alone is too long', async () => {
  const rig = await startRig([], 5000);

  expect(await rig.run({ brief: 'word '.repeat(9000) })).toEqual(failed('model', /not fit/));
  expect(rig.mock.calls).toHaveLength(1);
});

it('sheds the oversized feedback of a round that failed', async () => {
  const rig = await startRig(summarising([submit()]), 5000);
  expect(await rig.run({ followUp: 'word '.repeat(9000) })).toEqual(failed('model', /not fit/));

  expect(await rig.run({ round: 'second', followUp: 'In short.' })).toEqual(answered());
});

it('fails if the context keeps filling', async () => {
  const rig = await startRig(summarising(times(6, bigRead)), 5000);

  expect(await rig.run()).toEqual(failed('model', /after 5 fresh starts/));
});
