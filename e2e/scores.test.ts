import { describe, expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { leaf, leaves, submitting, told, useStack } from './support/stack';

const stack = useStack();

const options = { previews: false };
const oneLeaf = { options, root: { children: [leaf('a')] } };
const near = (value) => expect.closeTo(value, 9);
const reviewed = (...verdicts) => ({
  key: 'a',
  attempts: verdicts.map((review) => ({ write: { 'a.txt': 'a\n' }, review })),
});

describe('the poll', () => {
  it('comes after delivery, and its answer updates the total', async () => {
    const run = await stack.run(oneLeaf);
    const { estimateAccuracy } = run.scores;
    const sum = 0.25 * 0.75 + 0.25 + 0.15 * estimateAccuracy + 0.15;
    expect(run).toMatchObject({ status: 'succeeded', attention: [{ kind: 'poll' }] });
    expect(run.attention[0].questions).toHaveLength(3);
    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n' });
    expect(run.scores).toMatchObject({ humanPoll: null, delegationRunScore: near(sum / 0.8) });

    const path = `/v1/runs/${run.id}/attention/${run.attention[0].id}`;
    for (const ratings of [
      [5, 5],
      [0, 3, 3],
      [6, 3, 3],
      [1.5, 3, 3],
    ]) {
      expect((await stack.request('POST', path, { ratings })).status).toBe(400);
    }
    const rated = await stack.answer(run, { ratings: [5, 4, 3] });

    expect(rated).toMatchObject({ status: 'succeeded', attention: [] });
    expect(rated.scores).toMatchObject({
      humanPoll: 0.75,
      delegationRunScore: near(sum + 0.2 * 0.75),
    });
    expect((await stack.request('POST', path, { ratings: [1, 1, 1] })).status).toBe(409);
  });

  it('can be turned off', async () => {
    expect(await stack.run(oneLeaf, { poll: false })).toMatchObject({
      status: 'succeeded',
      attention: [],
    });
  });
});

describe('pocJudgment and planSolidity', () => {
  it('credit each probe by its bearing, and charge nothing before execution', async () => {
    const probed = (key, impact, more = {}) => ({
      key,
      risks: [{ probe: 'research', impact }],
      children: [leaf(`${key}-1`)],
      ...more,
    });
    const changed = probed('a', 'changes', { revised: { children: [leaf('a-2')] } });
    const planned = await stack.run(
      { options, root: { children: [changed, probed('b', 'confirms'), probed('c', 'none')] } },
      { approvePlan: true },
    );

    const { scores } = await stack.answer(planned, { approved: true });

    expect(scores).toMatchObject({
      pocJudgment: near((0.75 + 1 + 0.9 + 0.4) / 4),
      planSolidity: 1,
    });
  });

  it.each([
    ['substantive', 0.75],
    ['wrong-approach', 0.75 / 4],
  ])('charge for a review that says %s', async (verdict, pocJudgment) => {
    const chunk = { key: 'c', children: [reviewed(verdict, 'approve')] };
    const { scores } = await stack.run({ options, root: { children: [chunk] } });

    expect(scores).toMatchObject({ pocJudgment: near(pocJudgment), planSolidity: near(0.87) });
  });

  it('blame a plan whose leaf ran out of attempts', async () => {
    const { scores } = await stack.run(
      {
        options,
        root: { children: [reviewed('substantive')], revised: { children: [leaf('b')] } },
      },
      { maxAttempts: 1 },
    );

    expect(scores).toMatchObject({ pocJudgment: 0, planSolidity: near(1 - 0.05 - 0.04 - 0.1) });
  });

  it("blame nobody for a person's edit, and spread its penalty over a large plan", async () => {
    const { id } = await stack.run({ options, root: { children: leaves(5) } });

    await stack.edit(id, 'root/l0', 'brief', 'Once more.');

    const { scores } = await stack.atRest(id);
    expect(scores).toMatchObject({ pocJudgment: 0.75, planSolidity: near(1 - 0.1 / (5 / 4)) });
  });
});

it("holds a leaf's estimate against what all its attempts used", async () => {
  const estimate = { tokens: 1e6, costUsd: 10, minutes: 100 };
  const run = await stack.run({
    options,
    root: { children: [{ ...reviewed('substantive', 'approve'), estimate }] },
  });

  const calls = stack.mock.calls.filter(({ node }) => node === 'root/a');
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const tokens = sum(calls.flatMap(({ usage }) => Object.values(usage)));
  const costUsd = sum(calls.map((call) => call.costUsd));
  const { actual } = (await stack.client.nodes(run.id))[1];
  expect(actual).toMatchObject({ tokens, costUsd: near(costUsd) });
  expect(run.scores.estimateAccuracy).toEqual(
    near((tokens / 1e6 + costUsd / 10 + actual.minutes / 100) / 3),
  );
});

describe('tierFit', () => {
  it('counts each node that the judge names once, and no node that it makes up', async () => {
    const misfit = (nodeId) => ({ nodeId, fit: 'too-strong', reason: 'It is mechanical.' });
    const run = await stack.run({
      ...oneLeaf,
      misfits: ['root/a', 'root/a', 'root/nobody'].map(misfit),
    });

    expect(run.scores.tierFit).toBe(0.5);
    expect(run.misfits).toEqual([misfit('root/a')]);
    expect(told(stack.calls('score')[0])).toContain('root/a (leaf, sonnet)');
    expect(told(stack.calls('score')[0])).toContain('a.txt +1 -0');
  });

  it('is left out of the total if the answer is unreadable', async () => {
    const reply = ({ step }) => (step === 'score' ? submitting({ misfits: 'none' }) : undefined);
    const { status, scores } = await stack.run(oneLeaf, {}, { reply });

    expect(status).toBe('succeeded');
    expect(scores).toMatchObject({
      tierFit: null,
      delegationRunScore: near((0.25 * 0.75 + 0.25 + 0.15 * scores.estimateAccuracy) / 0.65),
    });
  });
});

it('takes weights, values and penalties from the config, for new runs only', async () => {
  const earlier = await stack.run(oneLeaf);
  stack.configure({
    scoring: {
      weights: { pocJudgment: 3, planSolidity: 1, estimateAccuracy: 0, tierFit: 0 },
      pocJudgment: { unprobedHeld: 0.5 },
      planSolidity: { gateFailure: 0.3 },
    },
  });
  await stack.restart();

  const { scores } = await stack.run({
    options,
    root: { children: [reviewed('substantive', 'approve')] },
  });

  expect(scores).toMatchObject({
    pocJudgment: 0.5,
    planSolidity: near(0.62),
    delegationRunScore: near((3 * 0.5 + 0.62) / 4),
  });
  expect((await stack.client.get(earlier.id)).scores).toEqual(earlier.scores);
});
