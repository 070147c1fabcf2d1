import { expect, it } from '@jest/globals';
import { SURE } from '../../test/driver';
import { unmetConditions } from './decide-alone';

it.each([
  ['all four hold', {}, {}, null],
  ['a priority settles it', { criterion: null, priority: 'speed' }, {}, null],
  ['confidence is just enough', { confidence: 0.8 }, {}, null],
  ['nothing is named', { criterion: null }, {}, /No priority or acceptance criterion/],
  ['the criterion is past the last', { criterion: 3 }, {}, /criterion 3, which does not exist/],
  ['the criterion is before the first', { criterion: 0 }, {}, /criterion 0, which does not exist/],
  ['the priority is made up', { priority: 'fame' }, {}, /"fame", which does not exist/],
  ['it is irreversible', { isReversible: false }, {}, /not reversible/],
  ['it concerns others', { concernsOnlyAsker: false }, {}, /other tasks/],
  ['a path has an owner, whatever the model says', {}, { owners: ['root/b'] }, /belong to root\/b/],
  ['confidence is short', { confidence: 0.79 }, {}, /79%, and 80% is needed/],
  ['a path is protected, whatever the model says', {}, { protectedPaths: ['ci'] }, /protected/],
  ...['pushing', 'merging', 'deploying', 'changing protected paths', 'raising a budget'].map(
    (hardGate) => [`it is about ${hardGate}`, { hardGate, confidence: 1 }, {}, /Only a person/],
  ),
])('when %s', (_, assessment, surroundings, unmet) => {
  expect(
    unmetConditions(
      { ...SURE, ...assessment },
      { criteriaCount: 2, owners: [], protectedPaths: [], ...surroundings },
      { priorityIds: ['speed'], confidence: 0.8 },
    ),
  ).toEqual(unmet ? [expect.stringMatching(unmet)] : []);
});
