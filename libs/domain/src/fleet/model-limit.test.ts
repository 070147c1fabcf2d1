import { expect, it } from '@jest/globals';
import { afterRefusal, afterReply, inForce, permitUnder } from './model-limit';

const LIMIT = { permits: 8, replies: 3, peak: 16, cutAt: 100, blockedUntil: 5000 };
const NOW = 1000;

it.each([
  ['the first halves what was in flight', null, {}, { permits: 5, peak: 10, blockedUntil: 3000 }],
  ['one call is always allowed', null, { inFlight: 1 }, { permits: 1, peak: 1 }],
  ['no retry-after is a second', null, { retryAfterMs: null }, { blockedUntil: 2000 }],
  ['a retry-after has a bound', null, { retryAfterMs: 1e12 }, { blockedUntil: 3_601_000 }],
  ['a later call cuts again', LIMIT, {}, { permits: 4, replies: 0, peak: 16, cutAt: NOW }],
  ['one of the same burst does not', LIMIT, { startedAt: 100 }, LIMIT],
  [
    'but it can extend the wait',
    LIMIT,
    { startedAt: 100, retryAfterMs: 9000 },
    { ...LIMIT, blockedUntil: 10_000 },
  ],
])('a 429: %s', (_, limit, call, expected) => {
  const refused = { startedAt: 101, retryAfterMs: 2000, inFlight: 10, ...call };

  expect(afterRefusal(limit, refused, NOW)).toMatchObject(expected);
});

it.each([
  ['no limit', null, 99, 0, { type: 'go' }],
  ['the retry-after', LIMIT, 0, 4999, { type: 'blocked', forMs: 1 }],
  ['its end', LIMIT, 7, 5000, { type: 'go' }],
  ['every permit in use', LIMIT, 8, 5000, { type: 'full', permits: 8 }],
  ['the last moment of a limit', LIMIT, 8, 304_999, { type: 'full', permits: 8 }],
  ['one that has lapsed', LIMIT, 8, 305_000, { type: 'go' }],
])('a call meets %s', (_, limit, inFlight, now, expected) => {
  expect(permitUnder(inForce(limit, now), inFlight, now)).toEqual(expected);
});

it('takes no comfort from a reply to a call from before the cut', () => {
  expect(afterReply(LIMIT, 100)).toEqual(LIMIT);
});

it('grows after each full round of replies, until it passes the peak', () => {
  const rounds = new Map();
  for (let limit = { ...LIMIT, permits: 1, replies: 0 }; limit; limit = afterReply(limit, 101)) {
    rounds.set(limit.permits, (rounds.get(limit.permits) ?? 0) + 1);
  }

  expect([...rounds]).toEqual([1, 2, 3, 4, 5, 7, 9, 12, 15].map((permits) => [permits, permits]));
});
