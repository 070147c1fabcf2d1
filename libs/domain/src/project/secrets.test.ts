import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { Mask, secretsIn } from './secrets';

it.each([
  ['DEBUG', 'true', []],
  ['PORT', '3000', []],
  ['NODE_ENV', 'development', []],
  ['AUTH', 'disabled', []],
  ['AUTH_URL', 'http://localhost:3000/login', []],
  ['PASSWORD', 'madeup', ['madeup']],
  ['ANYTHING', 'x7-made-up', ['x7-made-up']],
  ['DB', 'postgres://me:madeup@db/a', ['postgres://me:madeup@db/a', 'madeup']],
])('the secrets in %s=%s', (name, value, expected) => {
  expect(secretsIn(name, value).map((secret) => secret.value)).toEqual(expected);
});

const value = 'made "up"+(é';
const mask = new Mask([
  { name: 'SHORT', value },
  { name: 'LONG', value: `${value}-more` },
]);

it('hides the longest match, in each spelling', () => {
  const spellings = [`${value}-more`, JSON.stringify(value), encodeURIComponent(value)];

  expect(mask.hide(spellings.join(' '))).toBe('[secret LONG] "[secret SHORT]" [secret SHORT]');
  expect(mask.find(Buffer.from(`${value}\n`).toString('base64'))).toBe('SHORT');
});

it('hides the same, wherever a stream is split', () => {
  const parts = fc.array(fc.constantFrom(value, '-more', 'made', '😀', '\n'), { maxLength: 20 });
  const property = fc.property(parts, fc.integer({ min: 1, max: 30 }), (words, size) => {
    const characters = [...words.join('')];
    const out = [];
    let pending = '';
    for (let at = 0; at < characters.length; at += size) {
      const { hidden, rest } = mask.hideStart(pending + characters.slice(at, at + size).join(''));
      out.push(hidden.toWellFormed());
      pending = rest;
    }
    expect(out.join('') + mask.hide(pending)).toBe(mask.hide(words.join('')));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
