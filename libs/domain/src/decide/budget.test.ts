import { describe, expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';
import { isWarnedOfDay, openingBudget, wakeAt } from './budget';

const MINUTE = 60_000;
const twoLeaves = (input) => Driver.planned(plan([child('a'), child('b')]), input);
const overBudget = (usd) => ({ type: 'over-budget', cause: 'usd', limitNanos: usd * 1e9 });

it.each([
  [{}, {}, { usd: 20, minutes: null }],
  [{ budgetUsd: null }, {}, { usd: null, minutes: null }],
  [{}, { runUsd: 5, runMinutes: 9 }, { usd: 5, minutes: 9 }],
  [{ budgetUsd: 5 }, { runUsd: 5 }, { usd: 5 }],
  [{ budgetUsd: 5.01 }, { runUsd: 5 }, { refused: 'invalid', field: 'budgetUsd' }],
])('opens %j under the ceilings %j', (asked, ceilings, expected) => {
  expect(openingBudget(asked, { runUsd: null, runMinutes: null, ...ceilings })).toMatchObject(
    expected,
  );
});

it('warns once at 80%, and again under a new limit', () => {
  const driver = twoLeaves({ budgetUsd: 10 });
  const spend = (nanos) => {
    driver.spentNanos = nanos;
    return driver.tick(0);
  };

  expect([spend(8e9 - 1), spend(8e9), spend(9e9)]).toEqual([[], ['budget.warned'], []]);
  driver.setBudget({ budgetUsd: 20 });
  expect(spend(16e9)).toEqual(['budget.warned']);
});

describe("the day's ceiling", () => {
  const DAY = 24 * 60 * MINUTE;
  const spend = (driver, spentNanos, ms = 0) => {
    driver.day = { limitNanos: 10e9, spentNanos };
    return driver.tick(ms);
  };
  const stop = (driver) => driver.finish('exec root/a', { ...overBudget(10), cause: 'day' });

  it('warns at 80%, with the figures', () => {
    const driver = twoLeaves();

    expect([spend(driver, 8e9 - 1), spend(driver, 8e9)]).toEqual([[], ['budget.warned']]);
    expect(driver.events.at(-1)).toMatchObject({
      limit: 'day',
      message: expect.stringMatching(/\$8.00 of .* \$10.00 a day/),
    });
  });

  it("needs the day's spend only until it has warned, and again from midnight", () => {
    const driver = twoLeaves();
    const isWarnedIn = (ms) => isWarnedOfDay(driver.run, driver.now + ms);
    expect(isWarnedIn(0)).toBe(false);

    spend(driver, 8e9);

    expect([0, DAY - 1, DAY].map(isWarnedIn)).toEqual([true, true, false]);
  });

  it.each([
    { rule: 'once in a day', warnings: 1, then: (driver) => spend(driver, 9e9, DAY - 1) },
    { rule: 'again the next day', warnings: 2, then: (driver) => spend(driver, 8e9, DAY) },
    {
      rule: 'once across a new budget',
      warnings: 1,
      then: (driver) => driver.setBudget({ budgetUsd: 30 }),
    },
    { rule: 'once before it stops the run', warnings: 1, then: stop },
    {
      rule: 'again after a stop',
      warnings: 2,
      then: (driver) => [stop(driver), driver.send({ type: 'resume' })],
    },
  ])('warns $rule', ({ then, warnings }) => {
    const driver = twoLeaves();
    spend(driver, 8e9);

    then(driver);

    expect(driver.events.filter(({ type }) => type === 'budget.warned')).toHaveLength(warnings);
  });
});

it('pauses once however many steps are refused, and resumes only on a higher limit', () => {
  const driver = twoLeaves({ budgetUsd: 10 });

  expect(driver.finish('exec root/a', overBudget(10))).toEqual([
    'step.ended',
    'budget.warned',
    'budget.exceeded',
    'run.paused',
    'attention.raised',
  ]);
  expect(driver.finish('exec root/b', overBudget(10))).toEqual(['step.ended']);
  expect(driver.send({ type: 'resume' })).toMatchObject({ refused: 'wrong-state' });
  driver.setBudget({ budgetMinutes: 5 });
  expect(driver.status).toBe('paused');

  driver.setBudget({ budgetUsd: 11 });
  expect([driver.open, driver.view.attention]).toEqual([['exec root/a', 'exec root/b'], []]);
});

it('ignores a refusal under a limit that has since been raised', () => {
  const driver = twoLeaves({ budgetUsd: 10 });
  driver.setBudget({ budgetUsd: 30 });

  expect(driver.finish('exec root/a', overBudget(10))).toEqual(['step.ended', 'step.opened']);
});

it('counts running time, but not time that waits for a person', () => {
  const driver = Driver.planned(plan([child('a')]), { budgetMinutes: 10 });
  driver.now += 3 * MINUTE;
  driver.finish('exec root/a', { type: 'failed', reason: 'Broken.' });
  expect([driver.tick(100 * MINUTE), wakeAt(driver.run)]).toEqual([[], null]);
  driver.answer({ action: 'retry' });

  expect(wakeAt(driver.run)).toBe(driver.now + 5 * MINUTE);
  expect(driver.tick(5 * MINUTE)).toEqual(['budget.warned']);
  expect(driver.tick(2 * MINUTE - 1)).toEqual([]);
  expect(driver.tick(1)).toEqual([
    'budget.exceeded',
    'step.ended',
    'run.paused',
    'attention.raised',
  ]);
  expect(driver.view).toMatchObject({ activeMinutes: 10, waitedMinutes: 100 });
});

it.each([
  { rule: 'a sleep', lapses: [[1, 101]], slept: 100 },
  {
    rule: 'two sleeps',
    lapses: [
      [0, 60],
      [61, 101],
    ],
    slept: 100,
  },
  { rule: 'only the part since the last event', lapses: [[-50, 100]], slept: 100 },
  { rule: 'no time that has yet to come', lapses: [[3, 500]], slept: 99 },
])('leaves $rule out of the minutes', ({ lapses, slept }) => {
  const driver = twoLeaves({ budgetMinutes: 10 });
  const at = (minute) => driver.now + minute * MINUTE;
  driver.lapses = lapses.map(([from, until]) => ({ from: at(from), until: at(until) }));

  expect(driver.tick(102 * MINUTE)).toEqual(['run.slept']);

  expect(driver.view).toMatchObject({ activeMinutes: 102 - slept, waitedMinutes: 0 });
  expect(wakeAt(driver.run)).toBe(driver.now + (8 - 102 + slept) * MINUTE);
  expect(driver.tick(0)).toEqual([]);
});

it('gives no minutes back for a sleep while the run was paused', () => {
  const driver = twoLeaves({ budgetMinutes: 10 });
  driver.now += 3 * MINUTE;
  driver.send({ type: 'pause' });
  driver.lapses = [{ from: driver.now, until: (driver.now += 100 * MINUTE) }];

  expect(driver.send({ type: 'resume' })).toEqual(['run.resumed']);
  expect(driver.view.activeMinutes).toBe(3);
});

it('gives no minutes back for a sleep while the run was held behind another', () => {
  const driver = Driver.planned(plan([child('a'), child('b', { dependsOn: ['a'] })]));
  const hold = { act: 'hold', runId: 'run', behind: 'other', nodeIds: ['root/b'], reason: 'Wait.' };
  driver.send({ type: 'board', acts: [hold] });
  driver.now += 3 * MINUTE;
  driver.complete();
  driver.lapses = [{ from: driver.now, until: (driver.now += 100 * MINUTE) }];

  driver.tick(0);

  expect(driver.view.activeMinutes).toBe(3);
});
