import { expect, it } from '@jest/globals';
import { webhookRetryMs } from '..';

const now = Date.UTC(2027, 0, 1);
const DAY = 86_400_000;

it.each([
  { rule: 'an error', waitMs: 5000 },
  { rule: 'no answer', status: null, waitMs: 5000 },
  { rule: 'a redirect', status: 302, waitMs: 5000 },
  { rule: 'a refusal, which the operator may put right', status: 403, waitMs: 5000 },
  { rule: 'an endpoint that is gone', status: 410, waitMs: null },
  { rule: 'the most jitter', random: 1, waitMs: 5500 },
  { rule: 'the second attempt', attempts: 2, waitMs: 30_000 },
  { rule: 'the last but one', attempts: 9, waitMs: DAY },
  { rule: 'the last', attempts: 10, retryAfter: '1', waitMs: null },
  { rule: 'a Retry-After in seconds', retryAfter: '60', waitMs: 60_000 },
  { rule: 'one as a date', retryAfter: 'Fri, 01 Jan 2027 00:02:00 GMT', waitMs: 120_000 },
  { rule: 'one that is shorter', retryAfter: '0', waitMs: 5000 },
  { rule: 'one of years', retryAfter: '9'.repeat(400), waitMs: DAY },
  { rule: 'one that makes no sense', retryAfter: 'soon', waitMs: 5000 },
])('after $rule', ({ attempts = 1, status = 500, retryAfter = null, random = 0, waitMs }) => {
  expect(webhookRetryMs(attempts, { status, retryAfter }, { now, random })).toBe(waitMs);
});
