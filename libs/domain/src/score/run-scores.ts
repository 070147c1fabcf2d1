import * as z from 'zod';
import type { Misfit } from '../answers';
import { toUsd } from '../money';
import type { Estimate } from '../plan/schema';
import { isSeams, leavesOf } from '../plan/seams';
import type { Node } from '../run/node';
import type { Run, TierFit } from '../run/state';
import { estimateAccuracy, humanPoll, planSolidity, pocJudgment, tierFit, total } from './scorers';

const MAX_JUDGED = 200;

const score = z.number().nullable();
export const scoresSchema = z
  .object({
    delegationRunScore: score.describe('The weighted mean of the others.'),
    pocJudgment: score,
    planSolidity: score,
    estimateAccuracy: score,
    tierFit: score,
    humanPoll: score,
  })
  .describe('Each from 0 to 1, or null if it had no data.');
export type Scores = z.infer<typeof scoresSchema>;

export function scoresOf(run: Run): Scores {
  const { scoring } = run;
  const nodes = [...run.nodes.values()];
  const leaves = leavesOf(run);
  const executed = leaves.flatMap((leaf) =>
    leaf.estimate && leaf.work ? [{ estimate: leaf.estimate, actual: actualOf(leaf) }] : [],
  );
  const scores = {
    pocJudgment: pocJudgment(
      nodes.filter(({ plan }) => plan),
      scoring.pocJudgment,
    ),
    planSolidity: planSolidity(run.penalties, leaves.length, scoring.planSolidity),
    estimateAccuracy: estimateAccuracy(executed),
    tierFit: tierFit(run.tierFit ?? null),
    humanPoll: humanPoll(run.ratings ?? []),
  };
  return { delegationRunScore: total(scores, scoring.weights), ...scores };
}

export function actualOf({ actual }: Node): Estimate {
  return { tokens: actual.tokens, costUsd: toUsd(actual.nanos), minutes: actual.ms / 60_000 };
}

/** The nodes whose tiers a model judges: those that did work, and the dearest if they are many. */
export function judgedNodes(run: Run): Node[] {
  return [...run.nodes.values()]
    .filter(({ id, plan, work }) => (plan ?? work) && !isSeams(id))
    .sort((a, b) => b.spentNanos - a.spentNanos)
    .slice(0, MAX_JUDGED);
}

/** Keeps one verdict for each node that was judged, and no other. */
export function tierFitOf(run: Run, misfits: Misfit[]): TierFit {
  const ids = new Set(judgedNodes(run).map(({ id }) => id));
  return { judged: ids.size, misfits: misfits.filter(({ nodeId }) => ids.delete(nodeId)) };
}
