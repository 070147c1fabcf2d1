import { expect, it } from '@jest/globals';
import { COLD, mayBeBettered, reasonForTaking, warmedBy, warmerWorker, warmOn } from './affinity';

const LEAF = { kind: 'exec', runId: 'r', base: 'b' };
const TICKET = { ...LEAF, station: 's' };
const WARMTHS = {
  cold: COLD,
  repository: warmedBy(COLD, LEAF),
  station: warmedBy(COLD, TICKET),
  elsewhere: warmedBy(COLD, { ...TICKET, runId: 'other', base: 'other' }),
};
const worker = (warmth, busy = 0) => ({
  ...{ id: `${warmth} ${busy}`, warmth: WARMTHS[warmth] },
  ...{ slots: 4, busy },
});

it.each([
  ['nobody else', LEAF, ['cold'], [], null],
  ['one that is warm on the repository', LEAF, ['cold'], [['repository']], 'repository 0'],
  ['one that is warm on other things', TICKET, ['cold'], [['elsewhere']], null],
  ['a holder that is as warm', LEAF, ['repository', 3], [['repository']], null],
  ['a warm one with more to do', LEAF, ['cold', 1], [['repository', 2]], null],
  ['a warm one with as much to do', LEAF, ['cold', 2], [['repository', 2]], 'repository 2'],
  [
    'two warm ones',
    LEAF,
    ['cold', 3],
    [
      ['repository', 2],
      ['repository', 1],
    ],
    'repository 1',
  ],
  [
    'a station against a repository',
    TICKET,
    ['cold'],
    [['repository'], ['station', 3]],
    'station 3',
  ],
  ['a holder with only the repository', TICKET, ['repository'], [['station']], 'station 0'],
  ['a holder with the station', TICKET, ['station', 3], [['station']], null],
  ['a station that is full', TICKET, ['repository'], [['station', 4], ['repository']], null],
  [
    'the same, and a cold holder',
    TICKET,
    ['cold'],
    [['station', 4], ['repository']],
    'repository 0',
  ],
  ['a step without files', { ...LEAF, kind: 'preview' }, ['cold'], [['repository']], null],
])('offers a step, given %s', (_, work, holder, others, expected) => {
  expect(
    warmerWorker(
      work,
      worker(...holder),
      others.map((other) => worker(...other)),
    ),
  ).toBe(expected);
});

it.each([
  ['station', TICKET, true, false, 'warm on its station'],
  ['repository', TICKET, true, true, 'warm on its repository'],
  ['repository', LEAF, true, false, 'warm on its repository'],
  ['cold', LEAF, true, true, 'first with a free slot'],
  ['cold', LEAF, false, true, 'the only attested worker'],
])('a worker that is %s, on %j', (warmth, work, hasPeers, looksAtOthers, reason) => {
  expect(mayBeBettered(WARMTHS[warmth], work)).toBe(looksAtOthers);
  expect(reasonForTaking(WARMTHS[warmth], work, hasPeers)).toBe(reason);
});

it('cools on the repository that it used longest ago', () => {
  const on = (base) => ({ ...LEAF, base });
  const warmth = [...'abcdefghai'].map(on).reduce(warmedBy, COLD);

  expect([...'abc'].map((base) => warmOn(warmth, on(base)))).toEqual([
    'repository',
    null,
    'repository',
  ]);
});
