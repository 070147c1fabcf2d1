import { expect, it } from '@jest/globals';
import { child, Driver, plan, success } from '../../test/driver';

const PLANS = {
  root: plan([child('c', { kind: 'chunk' })], {
    checks: ['test'],
    risks: [{ description: 'Can it?', probe: 'poc' }],
  }),
  'root/c': plan([child('a', { owns: ['c/a'] }), child('b', { owns: ['c/b'] })]),
};

// Each child is estimated at a dollar, and each step costs a quarter.
it.each([
  { after: 'refine root', predictedUsd: null, forecastUsd: null },
  { after: 'plan root', predictedUsd: 1, forecastUsd: 1.5 },
  { after: 'probe root', predictedUsd: 1, forecastUsd: 1.75 },
  { after: 'plan root/c', predictedUsd: 2, forecastUsd: 3 },
  { after: 'deliver root', predictedUsd: 2, forecastUsd: 3 },
])('forecasts $forecastUsd after $after', ({ after, ...expected }) => {
  const driver = new Driver();

  for (let name; name !== after;) {
    [name] = driver.open;
    const task = driver.task(name);
    const outcome =
      task.kind === 'plan' ? { type: 'planned', plan: PLANS[task.nodeId] } : success(task);
    const report = { stepId: task.id, outcome, costNanos: 0.25e9, tokens: 0 };
    driver.send({ type: 'reports', reports: [report] });
  }

  expect(driver.view).toMatchObject(expected);
});
