import { describe, expect, it } from '@jest/globals';
import { assess, concurrencyOf } from '..';
import { Floor, paths } from '../../test/floor';

const limits = (floor) => floor.drivers.map(({ run }) => concurrencyOf(run));

function floorOf(slots, runs) {
  const floor = new Floor({ slots, priorities: ['high', 'low'] });
  for (const [at, [priority, leaves, maxConcurrency]] of runs.entries()) {
    floor.add(`r${at}`, paths(`r${at}`, leaves), { priority, maxConcurrency });
  }
  return floor;
}

describe('lending idle slots', () => {
  // prettier-ignore
  it.each([
    { rule: 'lends what a run can use', slots: 16, runs: [['high', 6]], expected: [6] },
    { rule: 'lends no more than there is', slots: 8, runs: [['high', 20]], expected: [8] },
    { rule: 'lends nothing to a run that has enough', slots: 16, runs: [['high', 4]], expected: [4] },
    { rule: 'lends nothing when no slot is idle', slots: 8, runs: [['high', 9], ['low', 4]], expected: [4, 4] },
    { rule: 'serves the higher rank first', slots: 14, runs: [['low', 9], ['high', 9]], expected: [5, 9] },
    { rule: 'serves no priority last', slots: 10, runs: [[null, 9], ['low', 9]], expected: [4, 6] },
    { rule: 'shares within a rank', slots: 14, runs: [['low', 20], ['low', 20]], expected: [7, 7] },
    { rule: 'never passes a given limit', slots: 12, runs: [['high', 9, 4], ['low', 9]], expected: [4, 8] },
  ])('$rule', ({ slots, runs, expected }) => {
    const floor = floorOf(slots, runs);
    floor.beat();

    expect(limits(floor)).toEqual(expected);
    expect(floor.drivers.map(({ open }) => open.length)).toEqual(expected);
    expect(floor.beat()).toEqual([]);
  });

  it.each([
    {
      rule: 'others need them',
      change: (floor) => floor.add('z', paths('z', 4), { priority: 'low' }),
      says: /no longer idle/,
    },
    { rule: 'workers have left', change: (floor) => (floor.slots = 4), says: /no longer idle/ },
    {
      rule: 'few leaves are left',
      change: ({ drivers: [run] }) => [0, 1, 2, 3].map((n) => run.complete(`root/l${n}`)),
      says: /enough/,
    },
  ])('takes them back when $rule, and aborts nothing', ({ change, says }) => {
    const floor = floorOf(8, [['high', 8]]);
    const [driver] = floor.drivers;
    floor.beat();
    change(floor);
    const { open } = driver;

    floor.beat();

    expect(driver.events.at(-1)).toMatchObject({
      type: 'slots.returned',
      reason: expect.stringMatching(says),
    });
    expect([concurrencyOf(driver.run), driver.open]).toEqual([4, open]);
  });

  it('refuses a loan past a given limit, whoever asks', () => {
    const [driver] = floorOf(8, [['high', 8, 2]]).drivers;
    const acts = [{ act: 'lend', concurrency: 8, reason: 'Idle.' }];
    expect(driver.send({ type: 'board', acts })).toEqual([]);
  });

  it('reports a run with no priority that its given limit starves, and asks nobody', () => {
    const floor = new Floor();
    floor.add('a', paths('a', 6), { maxConcurrency: 2 });
    expect(assess(floor.board)).toMatchObject({ findings: [{ kind: 'starved' }], acts: [] });
  });
});
