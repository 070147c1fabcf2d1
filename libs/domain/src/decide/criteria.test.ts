import { expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

const CHILDREN = [child('a'), child('b', { dependsOn: ['a'] })];
const LOWER = { ...plan(CHILDREN), criteria: ['It compiles.'] };

/** Has the root's planner offer new criteria, and says whether they were taken. */
function areTaken(driver) {
  if (driver.open.includes('plan root'))
    driver.finish('plan root', { type: 'planned', plan: LOWER });
  else {
    const replan = { decision: 'invalidated', reason: 'Why not.', plan: LOWER, redo: [] };
    driver.tick(2000);
    driver.finish('replan root', { type: 'replanned', ...replan });
  }
  return driver.run.goal.criteria.includes('It compiles.');
}

it("are not the first plan's to change", () => {
  expect(Driver.planned(LOWER).run.goal.criteria).not.toContain('It compiles.');
});

it.each([
  ['root', 'brief', 'Less.', true],
  ['root', 'plan', 'Less.', true],
  ['root', 'preview', 'Less.', true],
  ['root', 'preview', null, false],
  ['root/a', 'brief', 'Less.', false],
])('after an edit of %s, its %s to %j, may change: %s', (nodeId, field, value, mayChange) => {
  const driver = Driver.planned(plan(CHILDREN));
  driver.edit(nodeId, field, value);

  expect(areTaken(driver)).toBe(mayChange);
});

it.each([
  ['Less.', true],
  [undefined, false],
])('after a plan is sent back with the note %j, may change: %s', (note, mayChange) => {
  const driver = Driver.planned(plan(CHILDREN), { approvePlan: true });
  driver.answer({ approved: false, note });

  expect(areTaken(driver)).toBe(mayChange);
});

it('stand when work fails, though a person wrote the goal', () => {
  const driver = Driver.planned(plan(CHILDREN), { maxAttempts: 1 });
  driver.edit('root', 'brief', 'More.');
  driver.finish('plan root', { type: 'planned', plan: plan(CHILDREN) });
  driver.finish('exec root/a');
  const review = { verdict: 'substantive', feedback: 'No.', waivers: [] };
  driver.finish('review root/a', { review });

  expect(areTaken(driver)).toBe(false);
});
