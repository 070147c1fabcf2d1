import { expect, it } from '@jest/globals';
import { axisOf } from './axis';

const HOUR = 3_600_000;

it('draws a long wait for a person short, and still labels the true time', () => {
  const spans = [
    { by: 'model', start: 0, end: 10_000 },
    { by: 'person', start: 10_000, end: HOUR },
    { by: 'model', start: HOUR, end: HOUR + 10_000 },
  ];

  const { placeOf, ticks, shortened } = axisOf(spans, 0, HOUR + 10_000, false);

  expect(shortened).toEqual([{ from: 10_000, to: HOUR }]);
  expect(placeOf(HOUR) - placeOf(10_000)).toBeLessThan(0.05);
  expect(placeOf(HOUR + 10_000)).toBeCloseTo(1);
  expect(ticks(8)).toEqual([0, 5000, 10_000, HOUR + 5000]);
});

it.each([
  { ms: 0, expected: [0, 200, 400, 600, 800] },
  { ms: 17_300, expected: [0, 5000, 10_000] },
  { ms: 95_000, expected: [0, 15_000, 30_000, 45_000, 60_000, 75_000] },
  { ms: 9.5 * HOUR, expected: [0, 2 * HOUR, 4 * HOUR, 6 * HOUR, 8 * HOUR] },
])('marks round times on a run of $ms ms', ({ ms, expected }) => {
  const start = 1_700_000_000_123;
  const { ticks } = axisOf([{ by: 'model', start, end: start + ms }], start, start + ms, false);

  expect(ticks(8)).toEqual(expected);
});
