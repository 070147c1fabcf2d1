import { describe, expect, it } from '@jest/globals';
import { beatOn, stallsOf, usageOf } from '..';
import { Floor, paths } from '../../test/floor';

const MINUTE = 60_000;

/** Workers have the first `busy` open steps, and every step has been quiet for `minutes`. */
function survey(floor, { busy = floor.slots, minutes = 0 } = {}) {
  const { board, drivers } = floor;
  const runs = drivers.map(({ run }) => run);
  const progress = runs
    .flatMap((run) => [...run.steps.keys()])
    .map((stepId, at) => ({
      stepId,
      isHeld: at < busy,
      wasClaimed: at < busy,
      quietMs: minutes * MINUTE,
    }));
  const stalled = stallsOf(runs, progress, 15, drivers[0]?.now);
  return {
    board,
    stateHash: JSON.stringify(board),
    usage: usageOf(board, runs, progress),
    stalled,
  };
}

describe('the state hash', () => {
  const delay = { type: 'unavailable', reason: 'Busy.', retryAfterMs: null, progressed: false };
  // prettier-ignore
  it.each([
    { what: 'time', changed: false, change: (_, run) => run.tick(MINUTE) },
    { what: 'spend', changed: false, change: (_, run) => { run.spentNanos = 17e9; run.tick(1); } },
    { what: 'a step that is put off', changed: false, change: (_, run) => run.finish('exec root/l0', delay) },
    { what: 'a step that ends', changed: true, change: (_, run) => run.finish('exec root/l0') },
    { what: 'a pause', changed: true, change: (_, run) => run.send({ type: 'pause' }) },
    { what: 'a new run', changed: true, change: (floor) => floor.add('b', ['y']) },
    { what: 'a new ranking', changed: true, change: (floor) => floor.priorities.reverse() },
    { what: 'a new worker', changed: true, change: (floor) => (floor.slots += 16) },
  ])('after $what, changed is $changed', ({ change, changed }) => {
    const floor = new Floor({ priorities: ['high', 'low'] });
    const driver = floor.add('a', ['x'], { priority: 'high' });
    const last = beatOn(survey(floor), null);
    change(floor, driver);

    expect(beatOn(survey(floor), last).changed).toBe(changed);
  });

  it('does not excuse a beat from acts that were undone since', () => {
    const floor = new Floor();
    floor.add('a', paths('a', 6));
    const last = beatOn(survey(floor), null);
    expect(beatOn(survey(floor), last)).toMatchObject({ changed: true, acts: [{ act: 'lend' }] });
  });

  it('does not hide stalled steps', () => {
    const floor = new Floor();
    floor.add('a', ['x']);
    const last = beatOn(survey(floor), null);

    expect(beatOn(survey(floor, { minutes: 20 }), last)).toMatchObject({
      changed: false,
      line: 'Run a has 1 of 16 slots; 1 step has stalled',
      stalled: [
        { runId: 'a', nodeId: 'root/l0', kind: 'exec', queue: 'executor.sonnet', minutes: 20 },
      ],
    });
  });
});

describe('stalled steps', () => {
  const limited = {
    type: 'unavailable',
    reason: 'Busy.',
    retryAfterMs: 30 * MINUTE,
    progressed: false,
  };
  // prettier-ignore
  it.each([
    { rule: 'is patient until the limit', isHeld: true, wasClaimed: true, minutes: 14.9, expected: [] },
    { rule: 'reports a silent worker', isHeld: true, wasClaimed: true, minutes: 15, expected: ['silent'] },
    { rule: 'reports a step that nobody took', isHeld: false, wasClaimed: false, minutes: 15, expected: ['never-claimed'] },
    { rule: 'reports a step that nobody took over', isHeld: false, wasClaimed: true, minutes: 15, expected: ['queued-again'] },
    { rule: 'counts from the end of a delay', outcome: limited, wasClaimed: true, minutes: 44, expected: [] },
    { rule: 'reports a step long past its delay', outcome: limited, wasClaimed: true, minutes: 45, expected: ['queued-again'] },
  ])('$rule', ({ outcome, minutes, expected, ...known }) => {
    const driver = new Floor().add('a', ['x']);
    if (outcome) driver.finish('exec root/l0', outcome);
    const quietMs = minutes * MINUTE;
    const progress = [{ ...known, stepId: driver.task('exec root/l0').id, quietMs }];

    const stalls = stallsOf([driver.run], progress, 15, driver.now + quietMs);

    expect(stalls.map(({ state }) => state)).toEqual(expected);
  });
});

describe('the line', () => {
  it('says who has the slots, who waits, and what was done', () => {
    const floor = new Floor({ slots: 8, priorities: ['checkout', 'search'] });
    floor.add('40', [...paths('a', 6), 'cart'], { priority: 'checkout', maxConcurrency: 7 });
    floor.add('42', ['index', 'cart'], { priority: 'search', maxConcurrency: 1 });
    const line = () => beatOn(survey(floor, { busy: 7 }), null).line;

    expect(line()).toBe('Checkout has 7 of 8 slots; Search is waiting; held run 42 behind run 40');
    floor.beat();
    expect(line()).toMatch(/; run 42 is held behind run 40$/);
  });

  it('stays short with many runs, and says so with none', () => {
    const floor = new Floor();
    expect(beatOn(survey(floor), null).line).toBe('Nothing is running');
    for (const id of 'abcdef') floor.add(id, [id]);
    expect(beatOn(survey(floor), null).line).toMatch(/run d has 1 of 16 slots; and 2 more$/);
  });
});
