import { expect, it } from '@jest/globals';
import { idRange, shortId } from './short-id';

const ID = '1a2b3c4d-5e6f-4a7b-8c9d-0e1f2a3b4c5d';

it.each([
  ['1A2b', ['1a2b0000-0000-0000-0000-000000000000', '1a2bffff-ffff-ffff-ffff-ffffffffffff']],
  ['1a2b3c4d-5', ['1a2b3c4d-5000-0000-0000-000000000000', '1a2b3c4d-5fff-ffff-ffff-ffffffffffff']],
  [ID, [ID, ID]],
  ['1a2', null],
  ['1a2g', null],
  ['1a2b3c4d5', null],
  [`${ID}0`, null],
])('finds the ids that start with %s', (prefix, range) => {
  expect(idRange(prefix)).toEqual(range);
});

it.each([
  [ID, '1a2b3c4d'],
  ['1a2b3c4d-5e', '1a2b3c4d-5e'],
  ['x'.repeat(ID.length), 'x'.repeat(ID.length)],
])('shortens only a whole id: %s', (text, short) => {
  expect(shortId(text)).toBe(short);
});
