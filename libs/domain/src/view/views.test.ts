import { describe, expect, it } from '@jest/globals';
import { child, Driver, plan, success } from '../../test/driver';
import { attentionCounts, nearestAttention } from './attention-counts';
import { reachOf } from './edit-reach';
import { judgmentsOf } from './gate-history';
import { criticalPath, spansOf } from './timeline';

const chunk = (key, more = {}) => child(key, { kind: 'chunk', ...more });
const planned = (...children) => ({ type: 'planned', plan: plan(children) });
const pathOf = ({ events }) =>
  criticalPath(spansOf(events)).map(({ kind, nodeId }) => `${kind} ${nodeId}`);

/** Finishes these steps in turn, a second apart. */
function play(driver, ...names) {
  for (const name of names) {
    driver.now += 1000;
    driver.finish(name);
  }
}

describe('the critical path', () => {
  it('follows the dependency that finished last', () => {
    const driver = Driver.planned(
      plan([child('a'), child('b'), child('c', { dependsOn: ['a', 'b'] })]),
    );
    play(driver, 'exec root/b', 'exec root/a', 'review root/a', 'review root/b', 'exec root/c');

    expect(pathOf(driver)).toEqual([
      ...['refine root', 'plan root', 'exec root/b', 'review root/b'],
      ...['exec root/c', 'review root/c'],
    ]);
  });

  it('passes through a wait for a slot, and for a person', () => {
    const driver = Driver.planned(plan([child('a'), child('b')]), {
      maxConcurrency: 1,
      approvePlan: true,
    });
    driver.now += 5000;
    driver.answer({ approved: true });
    play(driver, 'exec root/a', 'review root/a');

    const path = criticalPath(spansOf(driver.events));
    expect(path.slice(2)).toMatchObject([
      { by: 'person', kind: 'plan', end: path[2].start + 5000 },
      { kind: 'exec', nodeId: 'root/a' },
      { kind: 'exec', nodeId: 'root/b', end: null },
    ]);
  });

  it("passes through a person's edit, and not what happened to end before it", () => {
    const driver = Driver.planned(plan([child('a'), child('b')]));
    play(driver, 'exec root/a', 'review root/a', 'exec root/b');
    driver.now += 1000;
    driver.edit('root/a', 'brief', 'New.');
    play(driver, 'review root/b');

    expect(pathOf(driver).slice(-3)).toEqual(['review root/a', 'edit root/a', 'exec root/a']);
  });

  it('keeps steps that end together with their own nodes', () => {
    const driver = Driver.planned(plan([child('a'), child('b')]));
    const reports = ['a', 'b'].map((key) => {
      const task = driver.task(`exec root/${key}`);
      return { stepId: task.id, outcome: success(task), costNanos: 0, tokens: 0 };
    });
    driver.now += 1000;
    driver.send({ type: 'reports', reports });

    const reviews = spansOf(driver.events).filter(({ kind }) => kind === 'review');
    expect(reviews.map(({ after }) => after.nodeId)).toEqual(['root/a', 'root/b']);
  });
});

describe('attention', () => {
  it('is counted upwards, and the nearest item is the one fewest levels down', () => {
    const gated = { approval: true };
    const driver = Driver.planned(plan([chunk('a'), child('ab', gated)]), {
      approvalPolicy: 'All.',
    });
    driver.finish('plan root/a', planned(child('x', { ...gated, owns: ['a/x'] })));
    driver.complete('root/a/x');
    driver.complete('root/ab');

    const { run } = driver;
    expect(Object.fromEntries(attentionCounts(run))).toEqual({
      root: 2,
      'root/a': 1,
      'root/a/x': 1,
      'root/ab': 1,
    });
    expect(nearestAttention(run, 'root').nodeId).toBe('root/ab');
    expect(nearestAttention(run, 'root/a').nodeId).toBe('root/a/x');
  });
});

describe('the reach of an edit', () => {
  const edit = { nodeId: 'root/a', version: 1, field: 'brief', value: 'New.' };
  function finished() {
    const driver = Driver.planned(
      plan([child('a'), chunk('b', { dependsOn: ['a'] }), child('apart')]),
    );
    driver.finish('plan root/b', planned(child('x', { owns: ['b/x'] })));
    driver.complete();
    return driver;
  }

  it('names each node once, and leaves out what does not build on it', () => {
    expect(reachOf(finished().run, edit)).toEqual({
      restarted: ['root/a'],
      reconsidered: ['root/b'],
      rebased: ['root/b/x'],
      regated: ['root'],
      possible: [],
    });
  });

  it("lists a chunk's children as possible, since its new plan may keep them", () => {
    expect(reachOf(finished().run, { ...edit, nodeId: 'root/b' })).toMatchObject({
      restarted: ['root/b'],
      possible: ['root/b/x'],
    });
  });

  it('gives the refusal that the edit would get', () => {
    expect(reachOf(finished().run, { ...edit, version: 2 })).toMatchObject({ field: 'version' });
  });
});

describe('judgments', () => {
  it.each([
    { fix: { change: 'fixed', outside: [] }, isPassed: true },
    { fix: null, isPassed: false },
  ])('pass a trivial verdict only with its fix: $isPassed', ({ fix, isPassed }) => {
    const driver = Driver.planned(plan([child('a')]));
    driver.finish('exec root/a');
    driver.finish('review root/a', {
      review: { verdict: 'trivial', feedback: 'A typo.', waivers: [] },
      fix,
    });

    expect(judgmentsOf(driver.events, 'root/a')).toMatchObject([{ gate: 'review', isPassed }]);
  });

  it('keep every attempt of every version', () => {
    const driver = Driver.planned(plan([child('a', { checks: ['test'] })]));
    driver.finish('exec root/a');
    const { id: logId } = driver.task('check root/a');
    driver.finish('check root/a', { type: 'checked', failure: 'It broke.' });
    driver.complete('root/a');
    driver.edit('root/a', 'brief', 'New.');
    play(driver, 'exec root/a', 'check root/a');

    expect(judgmentsOf(driver.events, 'root/a')).toMatchObject([
      { version: 1, attempt: 1, gate: 'check', isPassed: false, logId },
      { version: 1, attempt: 2, gate: 'check', isPassed: true },
      { version: 1, attempt: 2, gate: 'review', isPassed: true, text: 'Good.' },
      { version: 2, attempt: 1, gate: 'check', isPassed: true },
    ]);
  });
});
