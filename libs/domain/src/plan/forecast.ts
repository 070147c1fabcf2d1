import { toNanos, toUsd } from '../money';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { childNodes, waitsFor } from '../run/tree';
import type { Estimate } from './schema';

const NOTHING: Estimate = { tokens: 0, costUsd: 0, minutes: 0 };

export function forecastOf(run: Run, node: Node): Estimate {
  return rollUp(
    node,
    childNodes(run, node).map((child) => [child, forecastOf(run, child)]),
  );
}

/** The estimates, and what it cost to make them, which no estimate covers. */
export function withPlanning(run: Run, estimatedUsd: number): number {
  const planners = [...run.nodes.values()].filter(({ plan }) => plan);
  return toUsd(planners.reduce((sum, node) => sum + node.planningNanos, toNanos(estimatedUsd)));
}

/**
 * A chunk's own estimate stands only until its plan gives better ones. Tokens and cost add up;
 * minutes follow the longest chain of dependencies.
 */
export function rollUp(node: Node, children: [Node, Estimate][]): Estimate {
  if (node.phase === 'skipped') return NOTHING;
  if (!node.isPlanned && (node.estimate || !node.plan)) return node.estimate ?? NOTHING;

  const endOf = new Map<string, number>();
  return children.reduce((sum, [child, { tokens, costUsd, minutes }]) => {
    const end = minutes + Math.max(0, ...waitsFor(child).map((id) => endOf.get(id) ?? 0));
    endOf.set(child.id, end);
    return {
      tokens: sum.tokens + tokens,
      costUsd: +(sum.costUsd + costUsd).toFixed(9),
      minutes: Math.max(sum.minutes, end),
    };
  }, NOTHING);
}
