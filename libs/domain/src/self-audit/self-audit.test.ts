import { expect, it } from '@jest/globals';
import { gradeOf, selfAuditOf } from '..';
import { asked, child, Driver, plan, success, SURE } from '../../test/driver';

function called(kind) {
  const driver = Driver.planned(plan([child('a'), child('b')]));
  driver.finish('exec root/a', asked());
  driver.finish('decide root/a', {
    type: 'assessed',
    assessment: { ...SURE, isReversible: kind === 'answer' },
  });
  return driver;
}

const judged = (verdict) => (driver) => {
  driver.finish('exec root/a');
  driver.finish('review root/a', {
    type: 'reviewed',
    review: { verdict, feedback: 'No.', waivers: [] },
  });
};
const deliver = (driver) => driver.complete();
const edit = (nodeId) => (driver) => driver.edit(nodeId, 'brief', 'Other.');
const say = (answer) => (driver) => driver.answer({ answer });
const send = (command) => (driver) => driver.send({ callId: driver.view.calls[0].id, ...command });
const mark = (grade) => send({ type: 'grade', request: { grade } });

it.each([
  ['answer', 'while work goes on', [], null],
  ['answer', 'at delivery', [deliver], 'validated'],
  ['answer', 'after a fix', [judged('substantive'), deliver], 'validated'],
  ['answer', 'when other work is thrown away', [edit('root/b'), deliver], 'validated'],
  [
    'answer',
    'when overturned',
    [send({ type: 'overturn', answer: 'Red.' }), deliver],
    'contradicted',
  ],
  ['answer', 'when its work is thrown away', [edit('root/a'), deliver], 'contradicted'],
  ['answer', 'after a wrong approach', [judged('wrong-approach'), deliver], 'contradicted'],
  ['answer', 'when delivered work is thrown away', [deliver, edit('root/a')], 'contradicted'],
  ['answer', 'when the run is cancelled', [send({ type: 'cancel' })], 'contradicted'],
  ['answer', 'by a person, before hindsight', [mark('contradicted'), deliver], 'contradicted'],
  [
    'answer',
    'by a person, after the end',
    [send({ type: 'cancel' }), mark('validated')],
    'validated',
  ],
  ['recommendation', 'when taken, until delivery', [say('blue.')], null],
  ['recommendation', 'when taken and delivered', [say('Blue.'), deliver], 'validated'],
  ['recommendation', 'when taken and thrown away', [say('Blue.'), edit('root/a')], 'contradicted'],
  ['recommendation', 'when a person says otherwise', [say('Red.'), deliver], 'contradicted'],
  ['recommendation', 'when it is withdrawn unanswered', [edit('root/a'), deliver], null],
])('grades an %s %s', (kind, _, acts, grade) => {
  const driver = called(kind);
  for (const act of acts) act(driver);
  expect(driver.view.calls.map((call) => [call.kind, gradeOf(call)])).toEqual([[kind, grade]]);
});

it.each([
  [deliver, 'validated'],
  [edit('root'), 'contradicted'],
])('grades a recommendation that the goal assumed %#', (act, grade) => {
  const driver = new Driver();
  const questions = [{ question: 'Blue?', recommended: 'yes', reason: 'Sky.', alternatives: [] }];
  driver.finish('refine root', { ...success({ kind: 'refine' }), questions });
  driver.finish('plan root', { type: 'planned', plan: plan([child('a')]) });
  act(driver);
  expect(driver.view.calls.map(gradeOf)).toEqual([grade]);
});

it.each([
  [0, 0, null, 0.8],
  [20, 0, 1, 0.8],
  [0, 1, 0, 0.88],
  [45, 5, 0.9, 0.84],
  [15, 5, 0.75, 0.9],
  [5, 5, 0.5, 0.99],
])(
  'with %d answers validated and %d contradicted, scores %s and needs %d',
  (validated, contradicted, score, confidence) => {
    const poor = { validated: 1, contradicted: 3 };
    expect(selfAuditOf({ validated, contradicted }, poor)).toMatchObject({
      interference: { score },
      recommendations: { score: 0.25 },
      confidence,
    });
  },
);
