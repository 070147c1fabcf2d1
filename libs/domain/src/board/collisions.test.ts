import { describe, expect, it } from '@jest/globals';
import { assess, wakeAt } from '..';
import { Floor } from '../../test/floor';

const held = ({ run }) => run.measures.holds.map(({ nodeId, behind }) => `${nodeId} < ${behind}`);

/** Each run executes its first leaf, and has not started its second. */
function pair(pathA, pathB, inputA = {}, inputB = {}) {
  const floor = new Floor({ slots: 2, priorities: ['high', 'low'] });
  const common = { maxConcurrency: 1, priority: 'low' };
  const a = floor.add('a', ['own-a', pathA], { ...common, ...inputA });
  const b = floor.add('b', ['own-b', pathB], { ...common, ...inputB });
  return { floor, a, b };
}

/** All that is left of run b is held. */
function heldUp(inputB = {}) {
  const runs = pair('src', 'src', {}, inputB);
  runs.floor.beat();
  runs.b.complete('root/l0');
  return runs;
}

describe('staggering', () => {
  const B_HELD = [[], ['root/l1 < a']];
  // prettier-ignore
  it.each([
    { rule: 'holds the younger run', given: ['x.ts', 'x.ts'], expected: B_HELD },
    { rule: 'holds the lower rank, though it is older', given: ['x.ts', 'x.ts', {}, { priority: 'high' }], expected: [['root/l1 < b'], []] },
    { rule: 'sees a file in a folder', given: ['src', 'src/x.ts'], expected: B_HELD },
    { rule: 'sees a folder around a file', given: ['src/x.ts', 'src'], expected: B_HELD },
    { rule: 'leaves other files alone', given: ['src/x.ts', 'src/x.tsx'], expected: [[], []] },
    { rule: 'leaves other repositories alone', given: ['x.ts', 'x.ts', { repo: '/other' }], expected: [[], []] },
    { rule: 'knows a URL with and without .git', given: ['x', 'x', { repo: 'https://h/r.git' }, { repo: 'https://h/r/' }], expected: B_HELD },
  ])('$rule', ({ given, expected }) => {
    const { floor, a, b } = pair(...given);
    floor.beat();
    expect([held(a), held(b)]).toEqual(expected);
    expect(floor.beat()).toEqual([]);
  });

  it('says which of the work has started, when it holds the rest', () => {
    const floor = new Floor();
    for (const id of ['a', 'b']) floor.add(id, ['x', 'y'], { maxConcurrency: 1 });
    expect(assess(floor.board).findings.at(-1).message).toBe(
      'This run and run a both change x, y. The work on x has started, so it cannot be held.',
    );
  });

  it('puts a leaf behind three runs at most, and first those at work', () => {
    const floor = new Floor({ slots: 6 });
    const runs = [...'abcdef'].map((id) =>
      floor.add(id, [`own-${id}`, 'x'], { maxConcurrency: 1 }),
    );
    runs[0].send({ type: 'pause' });
    floor.beat();
    expect(held(runs[5])).toEqual(['root/l1 < b', 'root/l1 < c', 'root/l1 < d']);
  });

  it('holds nothing behind a run that is paused', () => {
    const { floor, a } = pair('x', 'x');
    a.send({ type: 'pause' });
    expect(floor.beat()).toEqual([]);
  });

  it('does not hold a leaf that started after the board was read', () => {
    const { floor, b } = pair('x', 'x');
    const { acts } = assess(floor.board);
    b.complete('root/l0');

    expect(floor.carryOut(acts)).toMatchObject([{ act: 'hold' }]);
    expect(held(b)).toEqual([]);
  });

  it('shows why a leaf waits, and does not count that time', () => {
    const { b } = heldUp({ budgetMinutes: 5 });
    expect(b.open).toEqual([]);
    expect(wakeAt(b.run)).toBeNull();
    expect(b.tick(60 * 60_000)).toEqual([]);

    expect(b.view).toMatchObject({
      status: 'running',
      reason: 'Its next leaves are held behind run a.',
      activeMinutes: 0,
      waitedMinutes: 60,
    });
    expect(b.node('root/l1')).toMatchObject({
      status: 'waiting',
      detail: 'held behind run a, which changes the same files',
    });
  });

  const stick = (driver) => {
    while (driver.open.length > 0) driver.finish(driver.open[0], { type: 'failed', reason: 'No.' });
  };
  // prettier-ignore
  it.each([
    { why: 'has no work left on these files', change: (a) => ['root/l0', 'root/l1'].map((id) => a.complete(id)) },
    { why: 'has ended', change: (a) => a.send({ type: 'cancel' }) },
    { why: 'is paused', change: (a) => a.send({ type: 'pause' }) },
    { why: 'waits for a person', change: stick },
    { why: 'now ranks lower', change: (a) => a.send({ type: 'prioritise', priority: null }) },
  ])('lets go, with no beat, once the other run $why', ({ why, change }) => {
    const { floor, a, b } = heldUp();
    expect(floor.watch()).toEqual([]);
    change(a);

    expect(floor.watch()).toMatchObject([{ act: 'release', reason: `The hold is over: run a ${why}.` }]);
    expect(b.open).toEqual(['exec root/l1']);
  });

  it('lets go of each leaf by itself', () => {
    const floor = new Floor({ slots: 2 });
    const a = floor.add('a', ['x', 'y'], { maxConcurrency: 1 });
    const b = floor.add('b', ['own', 'x', 'y'], { maxConcurrency: 1 });
    floor.beat();
    a.complete('root/l0');
    floor.watch();
    expect(held(b)).toEqual(['root/l2 < a']);
  });

  it('breaks a ring of holds that stale beats have made', () => {
    const { floor, a, b } = heldUp();
    floor.carryOut([
      { runId: 'a', act: 'hold', behind: 'b', nodeIds: ['root/l1'], reason: 'Old.' },
    ]);
    a.complete('root/l0');
    expect([a.open, b.open]).toEqual([[], []]);

    floor.watch();

    expect(a.open).toEqual(['exec root/l1']);
  });

  it('never holds again, nor asks, once a person has lifted it', () => {
    const floor = new Floor({ slots: 2 });
    floor.add('a', ['src']);
    const b = floor.add('b', ['own', 'src/x', 'src/y'], { maxConcurrency: 1 });
    floor.beat();
    b.complete('root/l0');

    b.send({ type: 'lift-holds' });

    expect(b.open).toEqual(['exec root/l1']);
    expect(floor.beat()).toEqual([]);
  });
});
