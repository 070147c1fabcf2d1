import type { Plan } from './schema';
import type { Ladder } from '../config/config';
import type { Node, NodeSpec, Run } from '../run/state';
import type { PlanBounds } from './check-plan';
import { normalisePath } from './ownership';
import { sequence } from './sequence';

export function planBounds(run: Run, node: Node): PlanBounds {
  return {
    owns: node.owns,
    tiers: run.ladder.tiers,
    maxChildren: run.options.maxNodes - run.nodes.size,
    allowsChunks: node.depth + 1 < run.options.maxDepth,
  };
}

/** The nodes of a plan that has passed its check, in the order in which their work is assembled. */
export function childrenOf(run: Run, parent: Node, plan: Plan): NodeSpec[] {
  const { allowsChunks } = planBounds(run, parent);
  const { roles } = run.ladder;
  const idOf = (key: string): string => `${parent.id}/${key}`;
  const siblings = plan.children.map((child) => ({
    ...child,
    owns: unique(child.owns.map(normalisePath)),
  }));

  return sequence(siblings).map((child): NodeSpec => {
    const isLeaf = child.kind === 'leaf' || !allowsChunks;
    return {
      id: idOf(child.key),
      title: child.title,
      brief: child.brief,
      owns: child.owns,
      dependsOn: unique(child.dependsOn).map(idOf),
      after: child.after.map(idOf),
      checks: child.checks,
      estimate: child.estimate,
      ...(isLeaf
        ? asLeaf(run.ladder, child.tier)
        : {
            kind: 'chunk',
            tier: child.tier ?? roles.planChunk,
            reviewTier: child.review ? roles.review : null,
          }),
    };
  });
}

/** Every leaf is reviewed, whatever its plan says. */
export function asLeaf(
  { roles }: Ladder,
  tier = roles.execute,
): Pick<NodeSpec, 'kind' | 'tier' | 'reviewTier'> {
  return { kind: 'leaf', tier, reviewTier: roles.review };
}

export function unique(values: string[]): string[] {
  return [...new Set(values)];
}
