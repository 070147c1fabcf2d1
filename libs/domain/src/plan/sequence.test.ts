import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { sequence } from './sequence';

const sibling = (key, owns, dependsOn = []) => ({ key, owns, dependsOn });

it.each([
  ['leaves disjoint siblings free', [sibling('a', ['x']), sibling('b', ['xy'])], { a: [], b: [] }],
  [
    'orders a folder and a file in it',
    [sibling('a', ['x/y']), sibling('b', ['x'])],
    { a: [], b: ['a'] },
  ],
  [
    'orders names that differ in case',
    [sibling('a', ['Readme']), sibling('b', ['README'])],
    { a: [], b: ['a'] },
  ],
  [
    'follows a dependency on a later sibling',
    [sibling('a', ['x'], ['b']), sibling('b', ['x'])],
    { b: [], a: [] },
  ],
  [
    'adds no wait that is implied',
    [sibling('a', ['.']), sibling('b', ['x']), sibling('c', ['x'])],
    { a: [], b: ['a'], c: ['b'] },
  ],
])('%s', (_, siblings, expected) => {
  expect(sequence(siblings).map(({ key, after }) => [key, after])).toEqual(
    Object.entries(expected),
  );
});

it('orders every pair that overlaps, and only ever points backwards', () => {
  const paths = fc.subarray(['.', 'a', 'a/b', 'a/c', 'a/b/d', 'e', 'f'], { maxLength: 2 });
  const rows = fc.array(
    fc.record({ owns: paths, needs: fc.array(fc.nat(7), { maxLength: 2 }), place: fc.nat() }),
    { maxLength: 8 },
  );
  const within = (inner, outer) => outer === '.' || `${inner}/`.startsWith(`${outer}/`);

  fc.assert(
    fc.property(rows, (drawn) => {
      const siblings = drawn
        .map(({ owns, needs, place }, n) => ({
          place,
          ...sibling(`${n}`, owns, needs.filter((other) => other < n).map(String)),
        }))
        .sort((a, b) => a.place - b.place);
      const upstream = new Map();
      for (const { key, owns, dependsOn, after } of sequence(siblings)) {
        const all = [...dependsOn, ...after].flatMap((other) => [other, ...upstream.get(other)]);
        const overlapping = siblings.filter(
          (other) =>
            upstream.has(other.key) &&
            other.owns.some((x) => owns.some((y) => within(x, y) || within(y, x))),
        );
        expect(all).toEqual(expect.arrayContaining(overlapping.map((other) => other.key)));
        expect(overlapping.map((other) => other.key)).toEqual(expect.arrayContaining(after));
        upstream.set(key, all);
      }
      expect(upstream.size).toBe(siblings.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});
