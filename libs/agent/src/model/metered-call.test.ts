import { LIST_PRICES, promptTokens, toNanos, worstCase } from '@echelon/domain';
import { describe, expect, it } from '@jest/globals';
import { answered, echo, FIRST, startRig, submit, tierOf } from '../../test/rig';

const LONG_SYSTEM = ['Shared rules. '.repeat(500), 'The goal.'];
const outputNanos = (tokens: number) => worstCase(LIST_PRICES[FIRST]!, 0, tokens);

describe('the ledger', () => {
  it("holds the API's own usage and bill", async () => {
    const rig = await startRig([echo('語', 3000), { ...submit(), outputTokens: 4000 }]);

    await rig.run({ system: LONG_SYSTEM });

    expect(rig.journal.rows.map((row) => row.charge?.usage)).toEqual(
      rig.mock.calls.map((call) => call.usage),
    );
    expect(rig.journal.spentNanos).toBe(toNanos(rig.mock.billedUsd()));
  });

  it('is asked for bytes where a model has not measured, and for tokens where it has', async () => {
    const hiddenThinking = { ...echo('語', 1000), outputTokens: 2000 };
    const rig = await startRig([hiddenThinking, { status: 404 }, submit()]);

    await rig.run({ brief: '語'.repeat(10_000) });

    const [opening, measured, failedOver] = rig.journal.rows.map(
      (row) => (row.worstNanos - outputNanos(4000)) / worstCase(LIST_PRICES[FIRST]!, 1, 0),
    );
    const added = measured! - promptTokens(rig.mock.calls[0]!.usage);
    expect(opening).toBeGreaterThan(30_000);
    expect(added).toBeGreaterThan(3000 + 2000);
    expect(added).toBeLessThan(6000);
    expect(failedOver).toBe(opening! + added);
  });
});

describe('a tight budget', () => {
  async function withRoomFor(tokens: number, outputTokens: number) {
    const rig = await startRig(() => ({ ...submit(), outputTokens }));
    const unlimited = rig.newJournal();
    await rig.run({ journal: unlimited });
    rig.journal.budgetNanos = unlimited.rows[0]!.worstNanos - outputNanos(4000 - tokens);
    return rig;
  }

  it('lowers max_tokens as far as the floor', async () => {
    const rig = await withRoomFor(2048, 2048);

    expect(await rig.run()).toEqual(answered());
    expect(rig.body(1).max_tokens).toBe(2048);
  });

  it('makes no call below the floor', async () => {
    const rig = await withRoomFor(2047, 10);

    expect(await rig.run()).toEqual({ type: 'refused' });
    expect(rig.mock.calls).toHaveLength(1);
  });

  it('has a floor no higher than max_tokens', async () => {
    const rig = await withRoomFor(1000, 10);

    expect(await rig.run({ maxTokens: 1000 })).toEqual(answered());
  });

  it('discards a reply that the lowered cap cut, and goes on once it is raised', async () => {
    const rig = await withRoomFor(3000, 3001);

    expect(await rig.run()).toEqual({ type: 'refused' });
    expect(rig.journal.rows).toMatchObject([{ charge: { usage: { outputTokens: 3000 } } }]);
    expect(rig.journal.entries).toEqual([]);

    rig.journal.budgetNanos = Infinity;
    expect(await rig.run()).toEqual(answered());
  });
});

describe('the cache', () => {
  it('holds the whole of the previous turn, in a later round too', async () => {
    const rig = await startRig([echo('read'), submit(), submit()]);

    await rig.run({ system: LONG_SYSTEM });
    await rig.run({ round: 'second', followUp: 'Again.' });

    const usages = rig.mock.calls.map((call) => call.usage);
    expect(usages.slice(1).map((usage) => usage.cacheReadTokens)).toEqual(
      usages.slice(0, 2).map(promptTokens),
    );
  });

  it('shares the system prefix among siblings', async () => {
    const rig = await startRig([submit(), submit()]);

    await rig.run({ system: LONG_SYSTEM });
    await rig.run({ system: LONG_SYSTEM, brief: 'Another task.', journal: rig.newJournal() });

    const { usage } = rig.mock.calls[1]!;
    expect(usage.cacheReadTokens).toBeGreaterThan(2800);
    expect(usage.cacheWriteTokens).toBeLessThan(50);
  });
});

it.each([
  { model: FIRST, effort: 'high' as const, sent: { effort: 'high' } },
  { model: FIRST, effort: undefined, sent: undefined },
  { model: 'claude-haiku-4-5', effort: 'high' as const, sent: undefined },
])('sends $sent to $model for a tier with effort $effort', async ({ model, effort, sent }) => {
  const rig = await startRig([submit()]);

  expect(await rig.run({ tier: tierOf([model], effort) })).toEqual(answered());
  expect(rig.body(0).output_config).toEqual(sent);
});
