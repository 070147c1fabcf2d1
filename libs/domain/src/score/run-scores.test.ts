import { expect, it } from '@jest/globals';
import { child, Driver, plan, success } from '../../test/driver';
import { scoresOf } from './run-scores';

it('judges estimates only on the leaves that were executed', () => {
  const estimate = (size) => ({ tokens: size, costUsd: size, minutes: size });
  const driver = Driver.planned(
    plan([child('a', { estimate: estimate(1) }), child('b', { estimate: estimate(9) })]),
  );
  expect(scoresOf(driver.run).estimateAccuracy).toBeNull();

  const task = driver.task('exec root/a');
  driver.tick(120_000);
  driver.send({
    type: 'reports',
    reports: [{ stepId: task.id, outcome: success(task), costNanos: 2e9, tokens: 2 }],
  });

  expect(scoresOf(driver.run).estimateAccuracy).toBe(0.5);
});
