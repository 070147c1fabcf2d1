import { expect, it } from '@jest/globals';
import { asked, child, Driver, plan, SURE } from '../../test/driver';

const CHILDREN = [child('a'), child('beside'), child('later', { dependsOn: ['a'] })];

function asking(paths = [], assessment = {}) {
  const driver = Driver.planned(plan(CHILDREN), { project: { protected: ['ci/deploy'] } });
  driver.finish('exec root/a', asked(paths, 'draft'));
  driver.finish('decide root/a', { type: 'assessed', assessment: { ...SURE, ...assessment } });
  return driver;
}

it('parks the asker without its slot, and goes on in its conversation, attempt and work', () => {
  const driver = Driver.planned(plan(CHILDREN), { maxConcurrency: 1 });
  const before = driver.task('exec root/a');
  driver.report(before, asked([], 'draft'));
  expect(driver.open).toEqual(['decide root/a', 'exec root/beside']);

  driver.finish('decide root/a');
  driver.finish('exec root/beside');
  const after = driver.task('exec root/a');
  expect(after).toMatchObject({ conversation: before.conversation, attempt: 1, draft: 'draft' });
  expect(after.reply).toMatchObject({ answer: 'Blue.', by: 'code' });
  expect(after.round).not.toBe(before.round);
});

it.each([
  ['nobody owns', './spare/', null, null],
  ['a follower owns', 'later/file', ['allow', 'refuse', 'replan'], 'allow'],
  ['a task beside it owns', 'beside/file', ['refuse', 'replan'], 'replan'],
  ['differs only in case from an owned one', 'BESIDE', ['refuse', 'replan'], 'replan'],
  ['is protected', 'ci/deploy/run.sh', ['allow', 'refuse', 'replan'], 'allow'],
  ['holds a protected one', 'ci', ['allow', 'refuse', 'replan'], 'allow'],
  ['says what is protected', '.echelon.yml', ['allow', 'refuse', 'replan'], 'allow'],
])('takes a request for a path that %s', (_, path, options, recommended) => {
  const driver = asking([path]);
  expect(driver.view.attention).toMatchObject(options ? [{ form: { options, recommended } }] : []);
  expect(driver.run.nodes.get('root/a').settled).toMatchObject(
    options ? [] : [{ granted: ['spare'] }],
  );
});

it.each([
  ['Allow', ['later']],
  ['refuse', []],
  ['Use a copy instead.', []],
])('grants on the answer "%s": %j', (answer, granted) => {
  const driver = asking(['later']);
  driver.answer({ answer });
  expect(driver.task('exec root/a').assignment).toMatchObject({
    granted,
    settled: [{ answer, by: 'person' }],
  });
});

it.each([
  [[], true],
  [['later'], false],
])('tells work that builds on the asker of an answer about the paths %j: %s', (paths, isTold) => {
  const driver = asking(paths, { isReversible: false });
  driver.answer({ answer: 'Green.' });
  driver.finish('exec root/a');
  driver.finish('review root/a');

  const [{ text }] = driver.task('exec root/later').assignment.dependencies;
  expect(text.includes("The engineer's answer: Green.")).toBe(isTold);
});

it('lets not even a person grant a path that would not merge, and offers a replan', () => {
  const driver = asking(['beside']);
  expect(driver.answer({ answer: 'allow' })).toMatchObject({ refused: 'invalid', field: 'answer' });
  driver.answer({ answer: 'replan' });
  expect(driver.task('replan root').doubts).toMatchObject([
    { text: expect.stringContaining('change beside') },
  ]);
});

it('grants a path to only one of two askers', () => {
  const driver = asking(['spare']);
  driver.finish('exec root/beside', asked(['spare']));
  driver.finish('decide root/beside');
  expect(driver.view.attention).toMatchObject([
    { about: { unmet: [expect.stringContaining('root/a')] } },
  ]);
});

it('takes a grant back when a new plan gives the path away', () => {
  const driver = asking(['spare']);
  driver.edit('root', 'plan', plan([child('spare')], { keep: ['a'] }));
  expect(driver.task('exec root/a')).toMatchObject({ version: 2, assignment: { granted: [] } });
});

it("escalates with the executor's own options if no assessment comes", () => {
  const driver = Driver.planned(plan([child('a')]));
  driver.finish('exec root/a', asked());
  driver.finish('decide root/a', { type: 'failed', reason: 'No valid answer.' });
  expect([driver.status, driver.view.attention]).toMatchObject([
    'waiting',
    [{ kind: 'escalation', form: { options: ['Green.', 'Pink.'], recommended: 'Green.' } }],
  ]);
});

it('allows five questions in a version', () => {
  const driver = Driver.planned(plan([child('a')]));
  let count = 0;
  for (; driver.task('exec root/a').mayAsk; count++) {
    driver.finish('exec root/a', asked());
    driver.finish('decide root/a');
  }
  expect(count).toBe(5);
});

it('overturns an answer as an edit, even after delivery, and only once', () => {
  const driver = asking(['spare']);
  driver.complete();
  const [{ id: callId }] = driver.view.calls;
  driver.send({ type: 'overturn', callId, answer: 'refuse' });

  expect(driver.task('exec root/a')).toMatchObject({
    ...{ version: 2, draft: null },
    assignment: { granted: [], settled: [{ answer: 'refuse', by: 'person' }] },
  });
  expect(driver.task('replan root').doubts).toMatchObject([
    { leaf: 'root/later', forPerson: true },
  ]);
  expect(driver.send({ type: 'overturn', callId, answer: 'allow' }).refused).toBe('wrong-state');
});

it("tells a lead what a person has said to the nodes below it, and not code's answers", () => {
  const driver = asking([], { confidence: 0.1 });
  driver.answer({ answer: 'Pink.' });
  driver.finish('exec root/beside', asked());
  driver.finish('decide root/beside');
  driver.edit('root/a', 'brief', 'Paint it.');
  driver.tick(2000);

  expect(driver.task('replan root').assignment.saidBelow).toEqual([
    'On "Do a": Paint it.',
    `On "Do a": Question: Which colour?\nThe engineer's answer: Pink.`,
  ]);
  expect(driver.task('exec root/a').assignment.saidBelow).toEqual([]);
});
