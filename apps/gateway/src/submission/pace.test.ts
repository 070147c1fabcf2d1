import { expect, it, jest } from '@jest/globals';
import { Pace } from './pace';

jest.useFakeTimers();

it('starts work in order, as earlier work ends, fails or takes too long', async () => {
  const pace = new Pace(2, 500);
  const started = [];
  const ends = Array.from({ length: 7 }, () => Promise.withResolvers());
  const results = ends.map(({ promise }, n) =>
    pace.run(() => (started.push(n), promise)).catch(({ message }) => message),
  );
  const startedAfter = async (ms) => (await jest.advanceTimersByTimeAsync(ms), started.length);

  expect(await startedAfter(100)).toBe(2);
  ends[0].reject(new Error('failed'));
  expect(await startedAfter(399)).toBe(3);
  expect(await startedAfter(1)).toBe(4);
  // It has given up its place already.
  ends[1].resolve('slow');
  expect(await startedAfter(0)).toBe(4);
  ends[2].resolve('quick');
  expect(await startedAfter(0)).toBe(5);

  expect(started).toEqual([0, 1, 2, 3, 4]);
  expect(await Promise.all(results.slice(0, 3))).toEqual(['failed', 'slow', 'quick']);
});
