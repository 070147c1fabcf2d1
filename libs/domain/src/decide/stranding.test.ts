import { expect, it } from '@jest/globals';
import { choicesOf } from '..';
import { Driver } from '../../test/driver';

const unfit = { cause: 'no-worker', reason: 'No disk.' };

it.each([
  { rule: 'records a reason once', waits: [unfit, unfit], recorded: ['No disk.'] },
  {
    rule: 'records a new reason',
    waits: [unfit, { ...unfit, reason: 'No key.' }],
    recorded: ['No disk.', 'No key.'],
  },
  { rule: 'leaves out a rate limit', waits: [{ ...unfit, cause: 'rate-limit' }], recorded: [] },
  { rule: 'leaves out a step that has closed', waits: [{ ...unfit, stepId: 'old' }], recorded: [] },
])('$rule', ({ waits, recorded }) => {
  const driver = new Driver();
  const stepId = driver.task('refine root').id;

  for (const wait of waits) driver.send({ type: 'strand', wait: { stepId, ...wait } });

  expect(choicesOf(driver.events).map(({ reason }) => reason)).toEqual(recorded);
  expect(driver.open).toEqual(['refine root']);
});
