import { describe, expect, it } from '@jest/globals';
import {
  checkPriority,
  choicesOf,
  jobPriorities,
  jobPriority,
  MAX_PRIORITIES,
  priorityListSchema,
} from '..';
import { child, Driver, plan } from '../../test/driver';

const list = (...ids) => ids.map((id) => ({ id, description: `All of ${id}` }));

describe('the order of jobs', () => {
  it.each([
    { rule: 'rank comes before share', first: [0, 10 ** 6], then: [1, 0] },
    { rule: 'within a rank, the smaller share goes first', first: [3, 1], then: [3, 2] },
    { rule: 'no priority is below the lowest', first: [MAX_PRIORITIES - 1, 255], then: [null, 0] },
    { rule: 'runs with no priority share too', first: [null, 0], then: [null, 1] },
  ])('$rule', ({ first, then }) => {
    expect(jobPriority(...first)).toBeLessThan(jobPriority(...then));
  });

  it("stays within BullMQ's range, and off its 0", () => {
    expect(jobPriority(0, 0)).toBe(1);
    expect(jobPriority(null, 10 ** 6)).toBeLessThan(2 ** 21);
  });

  it("counts a run's share in each queue apart, and moves steps up as those ahead close", () => {
    const driver = Driver.planned(plan(['a', 'b', 'c'].map((key) => child(key))));
    const shares = () =>
      [...jobPriorities(driver.run, 2).values()].map((n) => n - jobPriority(2, 0));
    expect(shares()).toEqual([0, 1, 2]);

    driver.finish('exec root/a');

    expect(driver.open).toEqual(['exec root/b', 'exec root/c', 'review root/a']);
    expect(shares()).toEqual([0, 1, 0]);
  });
});

describe("a run's place", () => {
  const rerank = (ids) => (driver) => {
    driver.priorities = list(...ids);
    driver.send({ type: 'rerank' });
  };

  it.each([
    { rule: 'is not recorded again if it stands', act: rerank(['a', 'b', 'c']), then: [] },
    { rule: 'follows the list', act: rerank(['b', 'a']), then: [['Rank 1', /"b".* number 1/]] },
    { rule: 'goes with its priority', act: rerank(['a']), then: [['No rank', /"b" has left/]] },
    {
      rule: 'follows a change of priority',
      act: (driver) => driver.send({ type: 'prioritise', priority: null }),
      then: [['No rank', /serves no priority/]],
    },
    {
      rule: 'catches up with a list that it was not told of',
      act: (driver) => [(driver.priorities = list('c', 'a', 'b')), driver.tick(1)],
      then: [['Rank 3', /"b".* number 3/]],
    },
  ])('$rule', ({ act, then }) => {
    const driver = new Driver({ priority: 'b', priorities: list('a', 'b') });
    act(driver);

    expect(choicesOf(driver.events).map(({ choice, reason }) => [choice, reason])).toEqual(
      [['Rank 2', /"b".* number 2/], ...then].map(([is, why]) => [is, expect.stringMatching(why)]),
    );
  });

  it("is recorded with each step's share of its queue", () => {
    const driver = Driver.planned(plan(['a', 'b', 'c'].map((key) => child(key))));
    driver.finish('exec root/a');

    const opened = driver.events.filter(({ type }) => type === 'step.opened').slice(-4);
    expect(opened.map(({ step, share }) => `${step.kind} ${share}`)).toEqual([
      ...['exec 0', 'exec 1', 'exec 2', 'review 0'],
    ]);
  });
});

describe('the list', () => {
  it.each([
    { rule: 'takes no priority', id: null, ids: [], says: undefined },
    { rule: 'takes a listed one', id: 'b', ids: ['a', 'b'], says: undefined },
    { rule: 'names the valid ones', id: 'c', ids: ['a', 'b'], says: /"c". Use one of a, b\./ },
    { rule: 'says how to begin a list', id: 'c', ids: [], says: /echelon priorities add/ },
  ])('$rule', ({ id, ids, says }) => {
    expect(checkPriority(id, list(...ids))?.message).toEqual(says && expect.stringMatching(says));
  });

  it('refuses an id that is used twice', () => {
    const { error } = priorityListSchema.safeParse({ priorities: list('a', 'b', 'a') });
    expect(error.issues.map(({ path }) => path)).toEqual([['priorities', 2, 'id']]);
  });
});
