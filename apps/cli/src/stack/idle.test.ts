import { tempDir } from '@echelon/testing';
import { afterEach, expect, it, jest } from '@jest/globals';
import { clientsOf } from './roster';

let now = 0;
let whileAsleep = (): void => undefined;
jest.unstable_mockModule('node:timers/promises', () => ({
  setTimeout: (ms: number) => Promise.resolve((now += ms)).then(whileAsleep),
}));
const { untilIdle } = await import('./idle');

const withNoWork = {
  allRuns: () => [],
  pullRequest: { isAnyOpening: () => false },
  webhooks: { list: () => ({ endpoints: [] }) },
};

afterEach(() => void jest.restoreAllMocks());

it.each([
  { rule: 'leaves after ten seconds alone', commandAt: null, leavesAt: 10_000 },
  { rule: 'counts from a command that came and went', commandAt: 8000, leavesAt: 18_000 },
])('$rule', async ({ commandAt, leavesAt }) => {
  const dataDir = tempDir();
  now = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
  whileAsleep = () => {
    if (now !== commandAt) return;
    clientsOf(dataDir).enter({});
    clientsOf(dataDir).leave();
  };

  await untilIdle(dataDir, withNoWork, { update: () => undefined }, () => false);

  expect(now).toBe(leavesAt);
});
