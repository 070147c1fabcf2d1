import { describe, expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';
import { planExport } from './export';

const SEAMS = {
  brief: 'Stubs.',
  checks: ['build'],
  estimate: { tokens: 1, costUsd: 1, minutes: 1 },
};
const BROKEN = { type: 'failed', reason: 'No valid answer.' };

describe('planExport', () => {
  it('takes what passed, and names what is stuck or waits for that', () => {
    const driver = Driver.planned(plan([child('a'), child('b'), child('c', { dependsOn: ['b'] })]));
    driver.finish('exec root/b');
    expect(planExport(driver.run)).toMatchObject({ refused: 'wrong-state' });
    driver.complete('root/a');
    driver.finish('review root/b', BROKEN);

    const { branch, revision, missing } = planExport(driver.run);
    expect(branch).toBe('echelon/partial-1-of-3-do-it-run');
    expect(revision.changes).toEqual(['root/a#1']);
    expect(missing.map(({ id }) => id)).toEqual(['root/b', 'root/c']);
    expect(revision.onto.message).toMatch(
      /^PARTIAL \(1 of 3 leaves\)[^]*root\/b\)\. .*No valid answer[^]*whole branch have not passed/,
    );
  });

  it('takes seams only with work that fills them, and warns of their stubs', () => {
    const driver = Driver.planned(plan([child('a'), child('b')], { seams: SEAMS }));
    driver.complete('root/_seams');
    expect(driver.view.isExportable).toBe(false);
    driver.complete('root/a');

    const { revision, warnings } = planExport(driver.run);
    expect(revision.changes).toEqual(['root/_seams#1', 'root/a#1']);
    expect(warnings.join()).toMatch(/unfilled stubs/);
  });

  it('leaves out work whose ground an edit has taken away', () => {
    const keys = [child('a'), child('b', { dependsOn: ['a'] }), child('c'), child('d')];
    const driver = Driver.planned(plan(keys));
    for (const key of 'abc') driver.complete(`root/${key}`);
    driver.edit('root/a', 'brief', 'Again.');

    expect(planExport(driver.run).revision.changes).toEqual(['root/c#1']);
  });

  it('keeps the leaves of a run that failed at its root, and not its ungated repair', () => {
    const rootPlan = plan([child('a'), child('b')], { checks: ['test'] });
    const driver = Driver.planned(rootPlan, { maxAttempts: 2, maxDeriskRounds: 0 });
    for (const key of 'ab') driver.complete(`root/${key}`);
    driver.finish('check root', { failure: 'Two tests fail.' });
    driver.finish('exec root');
    driver.finish('check root', { failure: 'One test fails.' });
    driver.answer({ action: 'skip' });

    const { revision, warnings } = planExport(driver.run);
    expect(driver.status).toBe('failed');
    expect(revision.changes).toEqual(['root/a#1', 'root/b#1']);
    expect(warnings[0]).toMatch(/last failed: One test fails/);
  });

  it('refuses a run that has succeeded', () => {
    const driver = Driver.planned(plan([child('a')]));
    driver.complete();

    expect(planExport(driver.run).message).toMatch(/all of its work is on echelon\/do-it/);
  });
});
