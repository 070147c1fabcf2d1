import { describe, expect, it } from '@jest/globals';
import { answered, calls, echo, failed, says, startRig, submit, times, use } from '../../test/rig';

describe('the answer', () => {
  it('is offered as a non-strict tool with the input side of its schema', async () => {
    const rig = await startRig([submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.body(0).tools?.at(-1)).toEqual({
      name: 'submit',
      description: expect.any(String),
      input_schema: { type: 'object', properties: expect.any(Object), required: ['word'] },
    });
  });

  it('goes back with the exact problems, three times at most', async () => {
    const rig = await startRig([submit('x'), ...times(3, submit('taken'))]);

    const result = await rig.run(rig.checking(() => ['That word is taken', 'It is dull']));

    expect(result).toEqual(failed('model', /4 invalid answers.*That word is taken/));
    expect(rig.toldText(1)).toMatch(/- word: .*2 characters/);
    expect(rig.toldText(3)).toContain('- That word is taken\n- It is dull');
  });

  it('is turned down beside other calls, which run', async () => {
    const both = calls(use('submit', { word: 'early' }), use('add', { text: 'one' }));
    const rig = await startRig([both, submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.toldText(1)).toMatch(/must be the only call.*\nLine 1\./);
  });

  it.each([
    { reply: 'text', script: says('All done.') },
    { reply: 'a stop sequence', script: { ...says('All'), stopReason: 'stop_sequence' } },
    { reply: 'nothing', script: {} },
    { reply: 'only thinking', script: calls({ type: 'thinking' }) },
    { reply: 'blank text', script: says('\n\n') },
  ])('is asked for after a reply of $reply', async ({ script }) => {
    const rig = await startRig([script, submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.toldText(1)).toContain('without calling submit');
  });

  it('is asked for twice in a row at most', async () => {
    const chat = says('Shall I go on?');
    const rig = await startRig([...times(2, chat), echo('read'), ...times(3, chat)]);

    expect(await rig.run()).toEqual(failed('model', /stopped 3 times/));
    expect(rig.mock.calls).toHaveLength(6);
  });
});

describe('tools', () => {
  it('run in order, once their reply is stored, with a checkpoint only after a write', async () => {
    const writes = calls(use('add', { text: 'one' }), use('fail'), use('add', { text: 'two' }));
    const rig = await startRig([writes, echo('read'), submit()]);
    const saves: unknown[] = [];
    const save = async () => String(saves.push([[...rig.lines], rig.journal.entries.length]));

    await rig.run({ checkpoints: { save, restore: async () => undefined } });

    expect(saves).toEqual([[['one', 'two'], 1]]);
    expect(rig.toldText(1)).toBe('Line 1.\nNo such line.\nLine 2.');
  });

  it('that do not exist are answered with those that do', async () => {
    const rig = await startRig([calls(use('rm')), submit()]);

    await rig.run();

    expect(rig.toldText(1)).toMatch(/no tool named "rm".*echo, fail, add, submit/);
  });

  it('have their output capped, keeping both ends whole', async () => {
    const rig = await startRig([echo('a😀', 1_000_000), submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.toldText(1)).toMatch(/^a😀.*\n.*3000000 characters.*\n.*a😀$/);
    expect(rig.toldText(1).length).toBeLessThanOrEqual(60_000);
  });

  it('stop the round at ten identical failures, after a warning', async () => {
    const fail = (text: string) => calls(use('fail', { text }));
    const rig = await startRig([...times(4, fail('other')), ...times(10, fail('same'))]);

    expect(await rig.run()).toEqual(failed('model', /same failing fail call 10 times/));
    expect(rig.toldText(8)).toBe('No such line.');
    expect(rig.toldText(9)).toContain('failed 5 times in a row');
  });

  it('may fail the same way often, if other work comes between', async () => {
    const nine = calls(...Array(9).fill(use('fail')));
    const rig = await startRig([nine, echo('read'), nine, submit()]);

    expect(await rig.run()).toEqual(answered());
  });
});

it('warns of the turn limit, then keeps to it', async () => {
  const rig = await startRig(() => echo('read'));

  expect(await rig.run({ maxTurns: 10 })).toEqual(failed('model', /all 10 of its turns/));
  expect(rig.mock.calls).toHaveLength(10);
  expect(rig.toldText(7)).toBe('read');
  expect(rig.toldText(8)).toContain('2 replies left');
  expect(rig.toldText(9)).toContain('is your last');
});

it('sends no text that the API would reject, whoever wrote it', async () => {
  const half = '\ud83d';
  const blankThenHalf = calls({ type: 'text', text: ' ' }, use('echo', { text: half, times: 1 }));
  const rig = await startRig([blankThenHalf, echo(''), submit()]);

  const result = await rig.run({ system: ['', half], brief: `Find ${half}`, followUp: ' \n' });

  expect(result).toEqual(answered());
  expect(rig.toldText(-1)).toBe('(no output)');
});
