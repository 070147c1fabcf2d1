import { expect, it } from '@jest/globals';
import { admit } from './admission';
import { affordableTokens, costOf, LIST_PRICES, worstCase } from './config/prices';

const run = (spentNanos, reservedNanos = 0) => ({
  cause: 'usd',
  limitNanos: 100,
  spentNanos,
  reservedNanos,
});
const day = (...taken) => ({ ...run(...taken), cause: 'day' });

it.each([
  ['grants anything with no limit', [], { type: 'grant', nanos: 50, loweredBy: null }],
  ['grants what just fits', [run(30, 20)], { type: 'grant', nanos: 50, loweredBy: null }],
  ['waits for a call that is in the way', [run(30, 21)], { type: 'wait' }],
  [
    'waits even if it could never fit, to pause with nothing in flight',
    [run(95, 1)],
    { type: 'wait' },
  ],
  ['lowers to the floor', [run(90)], { type: 'grant', nanos: 10, loweredBy: run(90) }],
  ['refuses below the floor', [run(91)], { type: 'refuse', account: run(91) }],
  ['blames the tighter limit', [run(80), day(95)], { type: 'refuse', account: day(95) }],
  ['does not wait on a limit with room', [run(80), day(0, 10)], { type: 'grant', nanos: 20 }],
])('%s', (_, accounts, expected) => {
  expect(admit(accounts, 50, 10)).toMatchObject(expected);
});

it('prices each kind of token, and a long prompt as a whole', () => {
  const usage = {
    inputTokens: 1,
    cacheWriteTokens: 10,
    cacheReadTokens: 99_989,
    outputTokens: 1000,
  };
  const haiku = LIST_PRICES['claude-haiku-5-5'];

  expect(costOf(haiku, usage)).toBe(100 + 1250 + 999_890 + 500_000);
  expect(costOf(haiku, { ...usage, inputTokens: 2 })).toBe(1000 + 6250 + 4_999_450 + 2_500_000);
});

it.each(Object.entries(LIST_PRICES))('affords the most tokens that fit on %s', (_, price) => {
  const nanos = worstCase(price, 5000, 3000) + 7;

  expect(affordableTokens(price, 5000, nanos)).toBe(3000);
});

it('reserves enough for a full reply that turns out to bear the US-only surcharge', () => {
  const price = LIST_PRICES['claude-fable-5-2'];
  const usage = { inputTokens: 0, cacheWriteTokens: 5000, cacheReadTokens: 0, outputTokens: 3000 };

  expect(worstCase(price, 5000, 3000)).toBe(costOf(price, { ...usage, isUsOnly: true }));
});
