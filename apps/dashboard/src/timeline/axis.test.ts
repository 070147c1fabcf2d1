import { expect, it } from '@jest/globals';
import { axisOf } from './axis';

const HOUR = 3_600_000;

it('draws a long wait for a person short, and still labels the true time', () => {
  const spans = [
    { by: 'model', start: 0, end: 10_000 },
    { by: 'person', start: 10_000, end: HOUR },
    { by: 'model', start: HOUR, end: HOUR + 10_000 },
  ];

  const { placeOf, elapsedAt, shortened } = axisOf(spans, 0, HOUR + 10_000, false);

  expect(shortened).toEqual([{ from: 10_000, to: HOUR }]);
  expect(placeOf(HOUR) - placeOf(10_000)).toBeLessThan(0.05);
  expect(placeOf(HOUR + 10_000)).toBeCloseTo(1);
  for (const time of [5000, HOUR / 2, HOUR + 5000])
    expect(elapsedAt(placeOf(time))).toBeCloseTo(time);
});
