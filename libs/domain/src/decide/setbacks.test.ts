import { expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

it('puts a hindered step off, then pauses the run with the cause, and costs no attempt', () => {
  const driver = Driver.planned(plan([child('a')]));
  const hinder = () =>
    driver.finish('exec root/a', { type: 'hindered', reason: 'A disk is full.' });

  for (let times = 0; times < 20; times++) expect(hinder()).toEqual(['step.delayed']);
  expect(driver.view.nodes[1]).toMatchObject({ status: 'waiting', detail: 'A disk is full.' });
  expect(hinder()).toEqual(['step.ended', 'run.paused']);
  expect(driver.view.reason).toMatch(/^A disk is full. All work is kept/);

  driver.send({ type: 'resume' });
  expect([driver.open, driver.view.nodes[1].attempts]).toEqual([['exec root/a'], 1]);
});
