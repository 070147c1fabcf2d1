// Each scorer gives a number from 0 to 1, or null when it has no data.
import type { Estimate } from '../plan/schema';
import type { Node } from '../run/node';
import type { TierFit } from '../run/state';
import type { Penalty, Scorer, Scoring } from './scoring';

export type Score = number | null;

/** Whether planners probed what needed it, and only that. */
export function pocJudgment(
  planners: Pick<Node, 'probed' | 'broke'>[],
  values: Scoring['pocJudgment'],
): Score {
  const ifProbed = { changes: values.changed, confirms: values.confirmed, none: values.noBearing };
  return weightedMean(
    planners.map(({ probed, broke }) => {
      if (probed !== null) return [ifProbed[probed], 1];
      return broke ? [values.unprobedBroke, values.unprobedBrokeWeight] : [values.unprobedHeld, 1];
    }),
  );
}

/** How little had to be undone once execution had started. `counts` is null if it never did. */
export function planSolidity(
  counts: Record<Penalty, number> | null,
  leaves: number,
  penalties: Scoring['planSolidity'],
): Score {
  if (leaves === 0) return null;
  const counted = Object.entries(counts ?? {}) as [Penalty, number][];
  const sum = counted.reduce((total, [penalty, count]) => total + count * penalties[penalty], 0);
  return Math.max(0, 1 - sum / Math.max(1, leaves / penalties.leavesPerUnit));
}

export function estimateAccuracy(leaves: { estimate: Estimate; actual: Estimate }[]): Score {
  // A leaf that was forecast to be free still counts, as much as the average one.
  const costs = leaves.map(({ estimate }) => estimate.costUsd).filter((cost) => cost > 0);
  const usualWeight = mean(costs) ?? 1;
  return weightedMean(
    leaves.map(({ estimate, actual }) => [
      mean(DIMENSIONS.map((dimension) => closeness(estimate[dimension], actual[dimension]))),
      estimate.costUsd || usualWeight,
    ]),
  );
}

export function tierFit(fit: TierFit | null): Score {
  return fit && fit.judged > 0 ? 1 - fit.misfits.length / fit.judged : null;
}

export function humanPoll(ratings: number[]): Score {
  return mean(ratings.map((rating) => (rating - 1) / 4));
}

export function total(scores: Record<Scorer, Score>, weights: Scoring['weights']): Score {
  const scorers = Object.keys(weights) as Scorer[];
  return weightedMean(scorers.map((scorer) => [scores[scorer], weights[scorer]]));
}

const DIMENSIONS = ['tokens', 'costUsd', 'minutes'] as const;

function closeness(a: number, b: number): number {
  return a === b ? 1 : Math.min(a, b) / Math.max(a, b);
}

function mean(values: number[]): Score {
  return weightedMean(values.map((value) => [value, 1]));
}

function weightedMean(pairs: [value: Score, weight: number][]): Score {
  let sum = 0;
  let weights = 0;
  for (const [value, weight] of pairs) {
    if (value === null || weight <= 0) continue;
    sum += value * weight;
    weights += weight;
  }
  return weights > 0 ? sum / weights : null;
}
