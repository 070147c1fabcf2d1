import { expect, it, jest } from '@jest/globals';
import { explain } from './errors';

jest.useFakeTimers({ now: 1_000_000 });
const SPENT = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1300' };

it.each([
  [403, SPENT, 'API rate limit exceeded', { retryAfterMs: 300_000 }],
  [429, { ...SPENT, 'retry-after': '7' }, '', { retryAfterMs: 7000 }],
  [403, {}, 'You have exceeded a secondary rate limit', { retryAfterMs: 60_000 }],
  [502, {}, undefined, { retryAfterMs: null }],
  [403, { ...SPENT, 'x-ratelimit-remaining': '9' }, 'Resource not accessible', null],
  [404, SPENT, 'Not Found', null],
])('knows whether and when to try again after %d %j', (status, headers, message, passing) => {
  const response = { status, headers, data: { message } };

  expect(explain({ response }, 'https://api.github.com', null).passing).toEqual(passing);
});
