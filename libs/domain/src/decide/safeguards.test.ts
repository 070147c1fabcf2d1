import { describe, expect, it } from '@jest/globals';
import { asked, child, Driver, plan } from '../../test/driver';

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

const chunk = (key, more = {}) => child(key, { kind: 'chunk', ...more });
const planned = (children, more = {}) => ({ type: 'planned', plan: plan(children, more) });

/** Has a leaf say that it cannot be done, so that the root must think again. */
function block(driver) {
  const report = { status: 'blocked', summary: 'No.', notes: '' };
  driver.finish('exec root/a', { type: 'executed', report, finished: true, outside: [] });
}

/** Has the root replace its plan. */
function replan(driver, children) {
  block(driver);
  const a = child('a', { brief: `Try ${driver.run.seq}` });
  driver.finish('replan root', invalidated(plan([a, ...children])));
}

describe("a person's skip", () => {
  function skipped(children = [child('b')]) {
    const driver = Driver.planned(plan([child('a'), ...children]));
    driver.finish('exec root/b', { type: 'failed', reason: 'No valid answer.' });
    driver.answer({ action: 'skip' });
    return driver;
  }
  const renamed = child('c', { owns: ['b'] });

  it.each([
    { rule: 'a new key', plans: [[renamed]] },
    { rule: 'another spelling of a part of its paths', plans: [[child('c', { owns: ['./B/x'] })]] },
    { rule: 'its key as a chunk', plans: [[chunk('b')]] },
    { rule: 'its key, after a plan without it', plans: [[], [child('b')]] },
    { rule: 'a new key, beside the old', plans: [[child('b', { owns: ['x'] }), renamed]] },
    { rule: 'one new key after another', plans: [[renamed], [child('d', { owns: ['b'] })]] },
  ])('holds against $rule', ({ plans }) => {
    const driver = skipped();

    for (const children of plans) replan(driver, children);

    expect(driver.open).toEqual(['exec root/a']);
  });

  it.each([
    { rule: 'the same brief', more: { brief: 'Brief of b' }, status: 'skipped' },
    { rule: 'the same title', more: { title: 'Do b' }, status: 'skipped' },
    { rule: 'other words', more: {}, status: 'pending' },
  ])('on shared paths leaves a new leaf with $rule $status', ({ more, status }) => {
    const driver = skipped([child('b', { owns: ['x'] }), child('shares', { owns: ['x'] })]);

    replan(driver, [child('shares', { owns: ['x'] }), child('c', { owns: ['x'], ...more })]);

    expect([
      driver.node('root/c').status,
      driver.task('exec root/shares').assignment.barred,
    ]).toEqual([status, []]);
  });

  it('bars its paths to a wider task, and code does not grant them', () => {
    const driver = skipped();
    replan(driver, [child('c', { owns: ['b', 'c'] })]);
    expect(driver.task('exec root/c').assignment.barred).toEqual(['b']);

    driver.finish('exec root/c', asked(['b/x']));
    driver.finish('decide root/c');

    expect(driver.view.attention).toMatchObject([{ kind: 'escalation', nodeId: 'root/c' }]);
  });

  const B = { title: 'Do b', brief: 'Brief of b', owns: ['b'] };

  it.each([
    { rule: 'by its plan, while that has the leaf', children: [child('b')], told: [] },
    { rule: 'apart, once a plan has dropped the leaf', children: [], told: [B] },
    {
      rule: 'apart, once its key is that of other work',
      children: [child('b', { title: 'Other', brief: 'Other.', owns: ['x'] })],
      told: [B],
    },
  ])('is told to the planner $rule', ({ children, told }) => {
    const driver = skipped();
    replan(driver, children);

    block(driver);

    expect(driver.task('replan root').skipped).toEqual(told);
  });

  it('is told to the planner of a new chunk only if that owns some of its paths', () => {
    const driver = skipped();

    replan(driver, [chunk('c', { owns: ['b', 'c'] }), chunk('d')]);

    expect(['c', 'd'].map((key) => driver.task(`plan root/${key}`).skipped)).toEqual([[B], []]);
  });

  it('holds in the plan of a new chunk', () => {
    const driver = skipped();
    replan(driver, [chunk('c', { owns: ['b', 'c'] })]);

    driver.finish('plan root/c', planned([child('x', { owns: ['b'] }), child('c')]));

    expect(driver.open).toEqual(['exec root/a', 'exec root/c/c']);
  });

  it.each([
    ['the task that took its place', (driver) => driver.edit('root/c', 'brief', 'Do it.')],
    [
      'the plan',
      (driver) => driver.edit('root', 'plan', plan([child('c', { ...renamed, brief: 'Do it.' })])),
    ],
  ])('ends when they edit %s', (_, edit) => {
    const driver = skipped();
    replan(driver, [renamed]);

    edit(driver);

    expect([driver.task('exec root/c').assignment.barred, driver.run.skips]).toEqual([[], []]);
  });

  it('outlasts an edit of the goal whose plan keeps it', () => {
    const driver = skipped();
    driver.edit('root', 'brief', 'Do more.');
    driver.finish('plan root', planned([child('a'), child('b')]));

    replan(driver, [renamed]);

    expect(driver.open).toEqual(['exec root/a']);
  });

  it('of a chunk outlasts the loss of a path that a leaf in it was granted', () => {
    const driver = Driver.planned(plan([child('a'), chunk('b', { checks: ['test'] })]));
    driver.finish('plan root/b', planned([child('x', { owns: ['b/x'] })]));
    driver.finish('exec root/b/x', asked(['spare']));
    driver.complete('root/b/x');
    driver.finish('check root/b', { type: 'failed', reason: 'Broken.' });
    driver.answer({ action: 'skip' });

    replan(driver, [chunk('b', { checks: ['test'] }), child('spare')]);

    expect(driver.open).toEqual(['exec root/a', 'exec root/spare']);
  });
});

describe('an approval', () => {
  const policy = { approvalPolicy: 'Payments.' };
  const pay = (key, more = {}) => child(key, { owns: ['c/pay'], ...more });
  const gated = (driver) =>
    driver.view.nodes
      .filter(({ gates }) => gates.some(({ gate }) => gate === 'approval'))
      .map(({ id }) => id);

  it.each(['pay', 'billing'])('comes back with its paths as %s, after a plan without', (key) => {
    const driver = Driver.planned(plan([child('a'), pay('pay', { approval: true })]), policy);

    replan(driver, []);
    replan(driver, [pay(key), child('docs')]);

    expect(gated(driver)).toEqual([`root/${key}`]);
  });

  describe.each([
    {
      on: 'a leaf of a chunk',
      first: planned([pay('pay', { approval: true })]),
      id: 'root/c/billing',
    },
    { on: "a chunk's plan", first: planned([pay('pay')], { approval: true }), id: 'root/c' },
  ])('on $on', ({ first, id }) => {
    function started() {
      const driver = Driver.planned(plan([child('a'), chunk('c')]), policy);
      driver.finish('plan root/c', first);
      return driver;
    }

    it('stays when the chunk becomes a leaf', () => {
      const driver = started();

      replan(driver, [child('c')]);

      expect(gated(driver)).toEqual(['root/c']);
    });

    it.each([
      ['stays when its lead', (driver) => replan(driver, [chunk('c', { brief: 'New.' })]), [id]],
      ['can go when a person', (driver) => driver.edit('root/c', 'brief', 'New.'), []],
    ])('%s has the chunk planned again', (_, rewrite, expected) => {
      const driver = started();
      rewrite(driver);

      driver.finish('plan root/c', planned([pay('billing')]));

      expect(gated(driver)).toEqual(expected);
    });
  });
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
