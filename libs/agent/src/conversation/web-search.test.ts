import { toNanos } from '@echelon/domain';
import type { ReplyBlock } from '@echelon/mock-model';
import { expect, it } from '@jest/globals';
import { answered, calls, echo, FIRST, startRig, stopped, submit, use } from '../../test/rig';

const webSearch = { maxUses: 2, allowedDomains: ['example.com'] };
const SUBMIT = use('submit', { word: 'done' });
const TURNED_OFF = { status: 400, message: 'Web search is not enabled for this organization.' };

const search = (id: string): ReplyBlock => ({
  type: 'server_tool_use',
  id,
  name: 'web_search',
  input: { query: 'word' },
});
const found = (id: string, text = 'The word.'): ReplyBlock => ({
  type: 'web_search_tool_result',
  tool_use_id: id,
  pages: [{ url: 'https://example.com/word', text }],
});

it('declares the direct form of the tool, and pays for searches out of an allowance', async () => {
  const page = 'word '.repeat(5000);
  const rig = await startRig([
    calls(search('a'), found('a', page), search('b'), found('b', page), SUBMIT),
  ]);

  expect(await rig.run({ webSearch })).toEqual(answered());
  expect(rig.body(0).tools).toContainEqual({
    type: 'web_search_20260318',
    name: 'web_search',
    allowed_callers: ['direct'],
    max_uses: 2,
    allowed_domains: ['example.com'],
  });
  expect(rig.journal.rows).toMatchObject([{ charge: { usage: { webSearches: 2 } } }]);
  expect(rig.journal.spentNanos).toBe(toNanos(rig.mock.billedUsd()));
});

it('keeps the allowance whole when it lowers max_tokens', async () => {
  const rig = await startRig(() => submit());
  const unlimited = rig.newJournal();
  await rig.run({ webSearch, journal: unlimited });
  rig.journal.budgetNanos = unlimited.rows[0]!.floorNanos;

  expect(await rig.run({ webSearch })).toEqual(answered());
  expect(rig.body(1).max_tokens).toBe(2048);
});

it('sends searches, results and errors back as they came, across a pause and a restart', async () => {
  const failed = {
    type: 'web_search_tool_result',
    tool_use_id: 'b',
    errorCode: 'unavailable',
  } as const;
  const rig = await startRig([
    { ...calls(search('a'), found('a'), search('b')), stopReason: 'pause_turn' },
    { status: 429 },
    calls(failed, use('fail')),
    submit(),
  ]);

  expect(await rig.run({ webSearch })).toMatchObject({ type: 'unavailable' });
  expect(await rig.run({ webSearch })).toEqual(answered());

  expect(rig.body(3).messages.slice(1, 3)).toMatchObject([
    {
      content: [
        {},
        { id: 'a' },
        { content: [{ encrypted_content: btoa('The word.') }] },
        { id: 'b' },
      ],
    },
    { content: [{}, { content: { error_code: 'unavailable' } }, { name: 'fail' }] },
  ]);
});

it('leaves a search open behind tool results', async () => {
  const rig = await startRig([calls(search('a'), use('fail')), calls(found('a'), SUBMIT)]);

  expect(await rig.run({ webSearch })).toEqual(answered());
  expect(rig.body(1).messages[1]).toMatchObject({ content: [{}, { id: 'a' }, { name: 'fail' }] });
});

it('opens a new round after one that ended on an open search', async () => {
  const rig = await startRig([{ ...calls(search('a')), stopReason: 'pause_turn' }, submit()]);

  expect(await rig.run({ webSearch, maxTurns: 1 })).toEqual(stopped('failed', /all 1/));
  expect(await rig.run({ webSearch, round: 'second', followUp: 'Again.' })).toEqual(answered());
});

it('warns of the last turn even while a search is open', async () => {
  const rig = await startRig([calls(search('a'), use('fail')), submit()]);

  expect(await rig.run({ webSearch, maxTurns: 2 })).toEqual(answered());
  expect(rig.toldText(1)).toContain('is your last');
});

it('goes on without search once the account has it turned off, in later rounds too', async () => {
  const rig = await startRig([echo('hi'), TURNED_OFF, submit(), submit()]);

  expect(await rig.run({ webSearch })).toEqual(answered());
  expect(await rig.run({ webSearch, round: 'second' })).toEqual(answered());

  expect(rig.mock.calls.map(({ status }) => status)).toEqual([200, 400, 200, 200]);
  expect(rig.models).toEqual(Array(4).fill(FIRST));
  expect(JSON.stringify(rig.body(3).tools)).not.toContain('web_search');
});

it('halts if the refusal outlasts the tool', async () => {
  const rig = await startRig(() => TURNED_OFF);

  expect(await rig.run({ webSearch })).toEqual(stopped('halted', /not enabled/));
});

it('halts with the fix when the domains are rejected', async () => {
  const rig = await startRig([{ status: 400, message: 'web_search.allowed_domains: not allowed' }]);

  expect(await rig.run({ webSearch })).toEqual(stopped('halted', /List bare domains/));
});
