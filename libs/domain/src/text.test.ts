import { expect, it } from '@jest/globals';
import { counted, formatDuration } from './text';

it.each([
  [0, '0 leaves'],
  [1, '1 leaf'],
  [2, '2 leaves'],
  [1200, '1,200 leaves'],
])('counts %d as "%s"', (count, text) => {
  expect(counted(count, 'leaf', 'leaves')).toBe(text);
});

it('makes a regular plural by itself', () => {
  expect(counted(2, 'run')).toBe('2 runs');
});

it.each([
  // A browser's clock may be behind the gateway's.
  [-1500, '0s'],
  [0, '0s'],
  [340, '0.3s'],
  [3000, '3s'],
  [9949, '9.9s'],
  [9950, '10s'],
  [59_499, '59s'],
  [59_500, '1m 0s'],
  [3_599_000, '59m 59s'],
  [3_599_500, '1h 0m'],
  [93_900_000, '26h 5m'],
])('writes %d ms as "%s"', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});
