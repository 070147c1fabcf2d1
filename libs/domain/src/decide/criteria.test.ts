import { expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

const WITH_CRITERIA = { ...plan([child('a')]), criteria: ['It is public.'] };

it("are not a planner's to change", () => {
  const driver = Driver.planned(WITH_CRITERIA);

  expect(driver.open).toEqual(['exec root/a']);
  expect(driver.run.goal.criteria).not.toContain('It is public.');
});

it.each(['brief', 'plan', 'preview'])("follow a person's edit of the root's %s", (field) => {
  const driver = Driver.planned(plan([child('a')]));
  driver.edit('root', field, 'Make it public.');
  driver.finish('plan root', { type: 'planned', plan: WITH_CRITERIA });

  expect(driver.run.goal.criteria).toEqual(['It is public.']);
});
