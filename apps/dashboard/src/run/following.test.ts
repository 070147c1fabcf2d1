import { ProblemError } from '@echelon/client';
import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { keepFollowing } from './following';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

it.each([429, 503])(
  'tries again after a %d, and gives up on a run that has gone',
  async (status) => {
    const [passing, gone] = [status, 404].map((each) => new ProblemError({ status: each }));
    const refusals = [passing, gone];
    const client = { follow: () => Promise.reject(refusals.shift()) };
    const reports = [];

    const following = keepFollowing(client, 'r1', new AbortController().signal, (change) =>
      reports.push(change),
    );
    await jest.runAllTimersAsync();
    await following;

    expect(reports.map(({ error }) => error.problem.status)).toEqual([status, 404]);
    expect(reports.at(-1)).toMatchObject({ live: null, isOffline: false });
  },
);

it("tells of the database's outage, and forgets it with the connection", async () => {
  const leaving = new AbortController();
  const follow = async (_runId, _onChange, { onOutage, onConnection }) => {
    onOutage('Cannot use the database.');
    onConnection(false);
    leaving.abort();
  };
  const outages = [];

  await keepFollowing({ follow }, 'r1', leaving.signal, ({ outage }) => outages.push(outage));

  expect(outages).toEqual(['Cannot use the database.', null]);
});
