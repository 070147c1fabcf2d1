import { describe, expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

const FAILED = { type: 'checked', failure: 'It failed.' };
const invalidated = (next) => ({
  type: 'replanned',
  decision: 'invalidated',
  reason: 'No.',
  plan: next,
  redo: [],
});

describe('a new plan for work that failed its check', () => {
  const replanned = (checks) => {
    const driver = Driver.planned(plan([child('a')], { checks: ['test'] }));
    driver.complete('root/a');
    driver.finish('check root', FAILED);
    driver.finish('replan root', invalidated(plan([child('a')], { checks })));
    return [driver.task('check root').commands, driver.view.caveats];
  };

  it('cannot leave the check out', () => {
    expect(replanned([])).toEqual([['test'], []]);
  });

  it('can replace it, and the result says so', () => {
    expect(replanned(['other'])).toEqual([['other'], [expect.stringMatching(/^Replaced.*`test`/)]]);
  });
});

it.each([
  ['rewrites', [child('a'), child('b', { brief: 'Another way.' })]],
  ['drops', [child('a')]],
])("keeps a person's skip when a new plan %s that leaf", (_, children) => {
  const driver = Driver.planned(plan([child('a'), child('b')], { review: true }));
  driver.finish('exec root/b', { type: 'failed', reason: 'No valid answer.' });
  driver.answer({ action: 'skip' });
  driver.complete('root/a');
  driver.finish('review root', {
    review: { verdict: 'substantive', feedback: 'No.', waivers: [] },
  });

  driver.finish('replan root', invalidated(plan(children)));
  driver.complete();

  expect(driver.view).toMatchObject({ commit: 'root/a#1', skipped: [{ id: 'root/b' }] });
});

it('holds even a plan of one leaf when approval is always wanted', () => {
  const driver = Driver.planned(plan([child('a')]), { approvePlan: 'always' });

  expect([driver.open, driver.view.attention]).toMatchObject([
    [],
    [{ kind: 'plan', message: 'Approve the plan of 1 leaf.' }],
  ]);
});

it('asks for approval when a plan of one leaf becomes a plan of several', () => {
  const driver = Driver.planned(plan([child('a')]), { approvePlan: true, maxAttempts: 1 });
  driver.finish('exec root/a');
  driver.finish('review root/a', {
    review: { verdict: 'substantive', feedback: 'No.', waivers: [] },
  });

  driver.finish('replan root', invalidated(plan([child('b'), child('c')])));

  expect([driver.open, driver.view.attention]).toMatchObject([[], [{ kind: 'plan' }]]);
});

it('asks what depends on a chunk when a leaf inside that chunk is edited', () => {
  const driver = Driver.planned(
    plan([child('c', { kind: 'chunk' }), child('d', { kind: 'chunk', dependsOn: ['c'] })]),
  );
  driver.finish('plan root/c', { type: 'planned', plan: plan([child('a', { owns: ['c/a'] })]) });
  driver.finish('plan root/d', { type: 'planned', plan: plan([child('b', { owns: ['d/b'] })]) });

  driver.edit('root/c/a', 'brief', 'Give it another interface.');

  expect(driver.open).toEqual(['exec root/c/a', 'replan root/d']);
});

it('amends the work of a leaf on Request changes, and throws it away on Invalidate', () => {
  const drafts = ['Use colour.', null].map((value) => {
    const driver = Driver.planned(
      plan([child('a', { showcase: { kind: 'terminal', brief: 'Run it.' } })]),
    );
    driver.complete();
    driver.edit('root/a', 'preview', value);
    return driver.task('exec root/a').draft;
  });

  expect(drafts).toEqual(['root/a#1', null]);
});

it("gives a person's summary to the plan that they edited, and to no later one", () => {
  const driver = Driver.planned(plan([child('a')]));

  const summaries = ['plan', 'brief'].map((field) => {
    driver.edit('root', field, 'Use a table.');
    driver.finish('plan root', { type: 'planned', plan: plan([child('a')]) });
    return driver.run.nodes.get('root').plan.summary;
  });

  expect(summaries).toEqual(['Use a table.', 'The plan.']);
});

it('keeps an approval on its paths when a new plan gives them another key', () => {
  const children = [child('pay', { approval: true }), child('docs')];
  const driver = Driver.planned(plan(children), { approvalPolicy: 'Payments.', maxAttempts: 1 });
  driver.finish('exec root/pay');
  driver.finish('review root/pay', {
    review: { verdict: 'substantive', feedback: 'No.', waivers: [] },
  });

  const renamed = child('billing', { owns: ['./pay/core'] });
  driver.finish('replan root', invalidated(plan([renamed, child('docs'), child('ui')])));
  driver.complete();

  expect(driver.view.attention).toMatchObject([{ kind: 'approval', nodeId: 'root/billing' }]);
});
