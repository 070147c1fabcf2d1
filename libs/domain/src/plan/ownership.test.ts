import { describe, expect, it } from '@jest/globals';
import { child, plan } from '../../test/driver';
import { checkPlan } from './check-plan';
import { mayChange, overlaps } from './ownership';
import { sequence } from './sequence';

describe.each([
  { names: 'differ in case', one: 'src/Readme.md', other: 'SRC/README.md', collide: true },
  { names: 'differ in Unicode form', one: 'caf\u00e9', other: 'cafe\u0301', collide: true },
  { names: 'differ in both', one: 'CAF\u00c9', other: 'cafe\u0301', collide: true },
  { names: 'order accents apart', one: 'q\u0323\u0307', other: 'q\u0307\u0323', collide: true },
  { names: 'compose Hangul or not', one: '\ud55c', other: '\u1112\u1161\u11ab', collide: true },
  { names: 'end in either sigma', one: 'οδος', other: 'οδοσ', collide: true },
  { names: 'spell a sharp s out', one: 'STRA\u1e9eE', other: 'strasse', collide: true },
  { names: 'are a folder and its file', one: 'Docs', other: 'docs/a.md', collide: true },
  { names: 'differ by an accent', one: 'cafe', other: 'caf\u00e9', collide: false },
  { names: 'differ in width', one: 'a', other: '\uff41', collide: false },
  { names: 'only start alike', one: 'Docs', other: 'docs2/a.md', collide: false },
])('paths that $names', ({ one, other, collide }) => {
  it('overlap if they are one file on some disk', () => {
    expect([overlaps([one], [other]), overlaps([other], [one])]).toEqual([collide, collide]);
  });

  it('then keep their owners from working at once', () => {
    const siblings = [one, other].map((path, n) => ({ key: `${n}`, owns: [path], dependsOn: [] }));

    expect(sequence(siblings).map(({ after }) => after)).toEqual([[], collide ? ['0'] : []]);
  });

  it('are then protected together', () => {
    const bounds = { owns: ['.'], protected: [one], tiers: [], maxChildren: 1, keepable: [] };

    expect(mayChange({ owns: ['.'], barred: [one], granted: [] })(other)).toBe(!collide);
    expect(checkPlan(plan([child('a', { owns: [other] })]), bounds)).toEqual(
      collide ? [expect.stringContaining('which the repository protects')] : [],
    );
  });

  it('are never allowed by owning, or being granted, the other', () => {
    expect(mayChange({ owns: [one], barred: [], granted: [one] })(other)).toBe(false);
  });
});
