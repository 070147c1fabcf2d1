import { expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

const failCheck = (driver, id) => {
  driver.finish(`exec ${id}`);
  driver.finish(`check ${id}`, { type: 'checked', commit: 'c', failure: 'It failed.' });
};
const checked = (key, more = {}) => child(key, { checks: ['test'], ...more });

it('grants maxAttempts more on a retry', () => {
  const driver = Driver.planned(plan([checked('a')]), { maxAttempts: 2 });
  const exhaust = () => {
    [1, 2].forEach(() => failCheck(driver, 'root/a'));
    driver.finish('replan root');
  };
  exhaust();
  expect([driver.status, driver.node('root/a')]).toMatchObject([
    'waiting',
    { status: 'stuck', attempts: 2 },
  ]);

  driver.answer({ action: 'retry', note: 'Mind the gap.' });
  expect(driver.task('exec root/a')).toMatchObject({
    attempt: 3,
    draft: 'root/a#2',
    guidance: ['Mind the gap.'],
  });
  exhaust();

  expect(driver.node('root/a')).toMatchObject({ status: 'stuck', attempts: 4 });
});

it('skips dependents, but not a sibling that only shares a path', () => {
  const driver = Driver.planned(
    plan([
      child('first', { owns: ['x'] }),
      checked('bad'),
      child('needs', { dependsOn: ['bad'], owns: ['x'] }),
      child('shares', { owns: ['x'] }),
    ]),
    { maxAttempts: 1 },
  );
  failCheck(driver, 'root/bad');
  driver.finish('replan root');

  driver.answer({ action: 'skip' });
  expect(driver.open).toEqual(['exec root/first']);
  driver.complete();

  expect(driver.view).toMatchObject({
    commit: 'root/first#1+root/shares#1',
    skipped: [{ id: 'root/bad' }, { id: 'root/needs' }],
  });
});

it('runs a broken review again without a new attempt, in a new conversation', () => {
  const driver = Driver.planned(plan([child('a')]));
  driver.finish('exec root/a');
  const broken = driver.task('review root/a');
  driver.report(broken, { type: 'failed', reason: 'No valid answer.' });

  driver.answer({ action: 'retry' });

  expect(driver.task('review root/a').attempt).toBe(1);
  expect(driver.task('review root/a').conversation).not.toBe(broken.conversation);
});

it('puts a step off, ever longer, and pauses once the outage has lasted', () => {
  const driver = Driver.planned(plan([child('a')]));
  const outage = {
    type: 'unavailable',
    reason: 'Overloaded.',
    retryAfterMs: null,
    progressed: false,
  };
  const waits = [];
  while (driver.finish('exec root/a', outage).includes('step.delayed'))
    waits.push(driver.events.at(-1).delay.until - driver.now);

  expect(waits).toEqual(
    [1, 2, 4, 8, 16, 32, ...Array(14).fill(60)].map((seconds) => seconds * 1000),
  );
  expect([driver.status, driver.node('root/a').attempts]).toEqual(['paused', 1]);
});

it('asks a person after four faults of the machine in a row', () => {
  const driver = Driver.planned(plan([child('a')]));

  const statuses = [1, 2, 3, 4].map(() => {
    driver.finish('exec root/a', { type: 'errored', reason: 'The disk is full.' });
    return driver.status;
  });

  expect(statuses).toEqual(['running', 'running', 'running', 'waiting']);
  expect(driver.view.attention[0].message).toContain('The disk is full.');
});
