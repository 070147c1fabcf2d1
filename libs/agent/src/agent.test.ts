import { describe, expect, it } from '@jest/globals';
import { Crash } from '../test/memory-journal';
import { answered, calls, echo, says, startRig, stopped, submit, times, use } from '../test/rig';

const add = (text: string) => calls(use('add', { text }));

describe('resuming', () => {
  // Chosen by the history alone, so that a request sent again gets the same reply.
  const turns = [add('one'), says('Done?'), submit('x'), echo('read'), add('two'), submit()];
  const start = () => startRig(({ body }) => turns[(body.messages.length - 1) / 2]!);
  const WRITES = 16;

  it('takes two writes for a reply, and one for its results', async () => {
    const rig = await start();

    expect(await rig.run()).toEqual(answered());
    expect(rig.journal.writes.slice(0, 3)).toEqual(['reserve', 'settle', 'append']);
    expect(rig.journal.writes).toHaveLength(WRITES);
  });

  it.each(
    Array.from({ length: WRITES }, (_, write) => [
      { write, when: 'before' as const },
      { write, when: 'after' as const },
    ]).flat(),
  )('buys no stored turn twice after a crash $when write $write', async (crashAt) => {
    const rig = await start();
    rig.journal.crashAt = crashAt;
    await expect(rig.run()).rejects.toThrow(Crash);
    const lostAReply = crashAt.when === 'before' && rig.journal.writes.at(-1) === 'settle';
    rig.lines = [];

    expect(await rig.run()).toEqual(answered());
    expect(rig.lines).toEqual(['one', 'two']);
    expect(rig.mock.calls).toHaveLength(turns.length + (lostAReply ? 1 : 0));
    expect(rig.restored.length).toBeLessThanOrEqual(1);
  });

  it('returns a stored answer, with its files, without a call or a write', async () => {
    const rig = await startRig([add('one'), submit()]);
    await rig.run();
    const writes = rig.journal.writes.length;
    rig.lines = [];

    expect(await rig.run()).toEqual(answered());
    expect(rig.lines).toEqual(['one']);
    expect(rig.mock.calls).toHaveLength(2);
    expect(rig.journal.writes).toHaveLength(writes);
  });

  it('checks a stored answer again', async () => {
    const rig = await startRig([submit('old'), submit('new')]);
    await rig.run();

    const result = await rig.run(rig.checking(({ word }) => (word === 'old' ? ['Too old'] : [])));

    expect(result).toEqual(answered('new'));
  });

  it('keeps the system and tools that the conversation began with', async () => {
    const rig = await startRig([echo('read'), { status: 429 }, submit()]);
    await rig.run();

    expect(await rig.run({ system: ['An upgraded prompt.'], tools: [] })).toEqual(answered());
    expect(rig.body(2)).toEqual(rig.body(1));
  });
});

describe('a later round', () => {
  const second = { round: 'second', followUp: 'The review found a typo.' };

  it('answers the submit and gives the feedback in one message', async () => {
    const rig = await startRig([add('one'), submit('first'), submit('second')]);
    await rig.run();

    expect(await rig.run(second)).toEqual(answered('second'));
    expect(rig.told(2)).toMatchObject([{ type: 'tool_result' }, { text: second.followUp }]);
    expect(rig.restored).toEqual([]);
    expect(await rig.run(second)).toEqual(answered('second'));
    expect(rig.mock.calls).toHaveLength(3);
  });

  it('follows the brief if the conversation is new', async () => {
    const rig = await startRig([submit()]);

    await rig.run(second);

    expect(rig.toldText(0)).toBe(`Find the word.\n${second.followUp}`);
  });

  it.each([
    { after: 'invalid answers', script: times(4, submit('x')) },
    { after: 'nudges', script: times(3, says('Hello.')) },
    { after: 'empty replies', script: times(3, {}) },
    { after: 'a failing streak', script: times(10, calls(use('fail'))) },
    { after: 'its last turn', script: times(12, echo('read')) },
    {
      after: 'a paused last turn',
      script: times(12, { ...says('Hm.'), stopReason: 'pause_turn' }),
    },
    { after: 'cut replies', script: times(3, { ...submit(), outputTokens: 99_000 }) },
    { after: 'a rejected first request', script: [{ status: 400 }] },
  ])('starts with fresh bounds after a round that failed on $after', async ({ script }) => {
    const rig = await startRig([...script, submit('x'), submit()]);
    expect(await rig.run({ maxTurns: 12 })).toEqual(stopped('failed', /\w/));

    expect(await rig.run({ ...second, maxTurns: 12 })).toEqual(answered());
    expect(rig.toldText(script.length)).toContain(second.followUp);
  });

  it('closes calls that were never answered, without running them', async () => {
    const rig = await startRig([add('one'), submit()]);
    rig.journal.crashAt = { write: 1, when: 'after' };
    await expect(rig.run()).rejects.toThrow(Crash);

    expect(await rig.run({ round: 'second' })).toEqual(answered());
    expect(rig.told(1)).toMatchObject([{ is_error: true }, { type: 'text' }]);
    expect(rig.lines).toEqual([]);
  });
});

describe('an abort', () => {
  const reason = new Error('Cancelled');

  it('ends a call, which is charged at its reservation', async () => {
    const abort = new AbortController();
    const rig = await startRig(() => {
      abort.abort(reason);
      return { ...submit(), stream: 'stall' };
    });

    await expect(rig.run({ signal: abort.signal })).rejects.toBe(reason);
    expect(rig.journal.rows).toMatchObject([{ charge: null }]);
  });

  it('costs nothing if it comes between the reservation and the call', async () => {
    const abort = new AbortController();
    const rig = await startRig([submit()]);
    const reserve = rig.journal.reserve.bind(rig.journal);
    rig.journal.reserve = (request) => reserve(request).finally(() => abort.abort(reason));

    await expect(rig.run({ signal: abort.signal })).rejects.toBe(reason);
    expect(rig.journal.rows).toMatchObject([{ charge: { nanos: 0 } }]);
    expect(rig.mock.calls).toEqual([]);
  });

  it('ends the wait before a retry', async () => {
    const abort = new AbortController();
    const rig = await startRig([{ status: 529 }]);
    const settle = rig.journal.settle.bind(rig.journal);
    rig.journal.settle = (...args) =>
      settle(...args).finally(() => setImmediate(() => abort.abort(reason)));

    await expect(rig.run({ signal: abort.signal }, { retryDelayMs: 1e6 })).rejects.toBe(reason);
  });

  it('stores no result of a tool that it interrupted', async () => {
    const abort = new AbortController();
    const rig = await startRig([add('one'), submit()]);
    const run = async () => {
      abort.abort(reason);
      return { text: 'Killed.', isError: true };
    };
    const tools = rig.tools.map((tool) => ({ ...tool, run }));
    await expect(rig.run({ signal: abort.signal, tools })).rejects.toBe(reason);

    expect(await rig.run()).toEqual(answered());
    expect(rig.toldText(1)).toBe('Line 1.');
  });
});
