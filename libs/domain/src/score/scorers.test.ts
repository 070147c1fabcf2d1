import { describe, expect, it } from '@jest/globals';
import { estimateAccuracy, humanPoll, planSolidity, pocJudgment, tierFit, total } from './scorers';
import { scoringSchema } from './scoring';
import { penaltiesAfter } from './tally';

const DEFAULTS = scoringSchema.parse({});
const about = (score) => (score === null ? null : expect.closeTo(score, 9));

describe('pocJudgment', () => {
  const planner = (probed, broke = false) => ({ probed, broke });

  it.each([
    ['has no data without a planner', [], null],
    ['is full for a finding that changed the plan', [planner('changes')], 1],
    ['is high for one that confirmed it', [planner('confirms')], 0.9],
    ['is low for one with no bearing', [planner('none')], 0.4],
    ['is fair for an unprobed plan that held', [planner(null)], 0.75],
    [
      'counts an unprobed plan that broke three times',
      [planner(null, true), planner('changes')],
      0.25,
    ],
    ['does not blame a planner that probed', [planner('confirms', true)], 0.9],
  ])('%s', (_, planners, score) => {
    expect(pocJudgment(planners, DEFAULTS.pocJudgment)).toEqual(about(score));
  });
});

describe('planSolidity', () => {
  const exec = { type: 'step.opened', step: { kind: 'exec' } };
  const invalidated = { type: 'node.invalidated' };
  const replanned = { type: 'replan.decided' };
  const passed = { type: 'gate.passed' };
  const retried = { type: 'attempt.started' };
  const failed = (cause) => ({ type: 'attempt.failed', feedback: { cause } });
  const setback = [failed('review'), retried];

  it.each([
    { rule: 'has no data without a leaf', events: [], leaves: 0, score: null },
    { rule: 'charges nothing before execution', events: [replanned, invalidated], score: 1 },
    { rule: 'adds an invalidation and a retry', events: [exec, invalidated, retried], score: 0.82 },
    {
      rule: 'charges a failed gate that later passes',
      events: [exec, ...setback, passed],
      score: 0.87,
    },
    { rule: 'charges a replan', events: [exec, replanned], score: 0.96 },
    {
      rule: 'does not take "blocked" for a failed gate',
      events: [exec, failed('blocked')],
      score: 1,
    },
    { rule: 'stops at zero', events: [exec, ...Array(8).fill(setback).flat()], score: 0 },
    { rule: 'charges four leaves in full', events: [exec, invalidated], leaves: 4, score: 0.9 },
    { rule: 'charges eight leaves half', events: [exec, invalidated], leaves: 8, score: 0.95 },
    {
      rule: 'takes a configured penalty',
      events: [exec, ...setback],
      set: { gateFailure: 0.3 },
      score: 0.62,
    },
  ])('$rule', ({ events, leaves = 1, set = {}, score }) => {
    const { planSolidity: penalties } = scoringSchema.parse({ planSolidity: set });

    expect(planSolidity(events.reduce(penaltiesAfter, null), leaves, penalties)).toEqual(
      about(score),
    );
  });
});

describe('estimateAccuracy', () => {
  const amount = ([tokens, costUsd, minutes]) => ({ tokens, costUsd, minutes });
  const leaf = (estimate, actual = estimate) => ({
    estimate: amount(estimate),
    actual: amount(actual),
  });

  it.each([
    ['has no data when nothing ran', [], null],
    ['is half for twice the estimate', [leaf([1000, 1, 2], [2000, 2, 4])], 0.5],
    ['is half for half the estimate', [leaf([1000, 1, 2], [500, 0.5, 1])], 0.5],
    ['takes zero for zero as exact', [leaf([0, 0, 0])], 1],
    ['weighs by predicted cost', [leaf([1000, 9, 1]), leaf([1000, 1, 1], [4000, 4, 4])], 0.925],
    [
      'weighs a leaf that was forecast to be free like the average one',
      [leaf([100, 2, 1]), leaf([100, 6, 1], [200, 12, 2]), leaf([100, 0, 1], [400, 1, 4])],
      17 / 36,
    ],
    [
      'weighs leaves alike if all were to be free',
      [leaf([100, 0, 1]), leaf([100, 0, 1], [400, 0, 4])],
      0.75,
    ],
  ])('%s', (_, leaves, score) => {
    expect(estimateAccuracy(leaves)).toEqual(about(score));
  });
});

it.each([
  [null, null],
  [{ judged: 0, misfits: [] }, null],
  [{ judged: 4, misfits: [{ nodeId: 'root' }] }, 0.75],
])('tierFit of %j is %p', (fit, score) => {
  expect(tierFit(fit)).toEqual(about(score));
});

it.each([
  [[], null],
  [[1, 1, 1], 0],
  [[5, 4, 3], 0.75],
  [[5, 5, 5], 1],
])('humanPoll of %j is %p', (ratings, score) => {
  expect(humanPoll(ratings)).toEqual(about(score));
});

describe('the total', () => {
  const ALL = {
    pocJudgment: 0.8,
    planSolidity: 0.82,
    estimateAccuracy: 0.5,
    tierFit: 0.9,
    humanPoll: 0.75,
  };
  const NONE = Object.fromEntries(Object.keys(ALL).map((scorer) => [scorer, null]));

  it.each([
    ['has no data when no scorer has', NONE, {}, null],
    ['leaves out an unanswered poll', { ...ALL, humanPoll: null }, {}, 0.76875],
    ['rests on those that had data', { ...NONE, pocJudgment: 0.4, estimateAccuracy: 1 }, {}, 0.625],
    ['counts a score of zero', { ...ALL, tierFit: 0 }, {}, 0.63],
    ['drops weights of zero or less', ALL, { pocJudgment: 1, tierFit: 0, humanPoll: -1 }, 27 / 35],
  ])('%s', (_, scores, weights, score) => {
    expect(total(scores, scoringSchema.parse({ weights }).weights)).toEqual(about(score));
  });
});
