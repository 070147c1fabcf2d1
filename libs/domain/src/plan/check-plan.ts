import type { Plan, PlannedChild } from './schema';
import { boundaryOf, normalisePath, pathProblem } from './ownership';
import { dependencyOrder } from './sequence';

/** What a plan must stay within. */
export interface PlanBounds {
  owns: string[];
  tiers: string[];
  maxChildren: number;
  /** False at the deepest level, where every child is a leaf. */
  allowsChunks: boolean;
}

const MAX_PROBLEMS = 20;

/** Every reason to refuse a plan, worded for the planner that must fix it. */
export function checkPlan(plan: Plan, bounds: PlanBounds): string[] {
  const { children } = plan;
  const problems: string[] = [];

  if (children.length > bounds.maxChildren) {
    problems.push(
      `The plan has ${children.length} children, but the run's node limit leaves room for ` +
        `${bounds.maxChildren}. Merge some.`,
    );
  }

  const keys = new Set<string>();
  for (const { key } of children) {
    if (keys.has(key)) problems.push(`The key "${key}" is used twice. Give each child its own.`);
    keys.add(key);
  }

  const isOwned = boundaryOf(bounds.owns);
  for (const child of children) {
    const own = [
      ...tierProblems(child, bounds.tiers),
      ...dependencyProblems(child, keys),
      ...ownershipProblems(child, isOwned),
    ];
    problems.push(...own.map((problem) => `"${child.key}" ${problem}.`));
  }

  const { cycle } = dependencyOrder(children);
  if (cycle) problems.push(`These depend on each other: ${cycle.join(' -> ')}. Break the cycle.`);

  return problems.slice(0, MAX_PROBLEMS);
}

function tierProblems({ tier }: PlannedChild, tiers: string[]): string[] {
  return tier === undefined || tiers.includes(tier)
    ? []
    : [`names the unknown tier "${tier}". Use one of ${tiers.join(', ')}, or leave it out`];
}

function dependencyProblems({ dependsOn }: PlannedChild, keys: Set<string>): string[] {
  return dependsOn
    .filter((key) => !keys.has(key))
    .map((key) => `depends on "${key}", which is not a sibling. Use only keys from this plan`);
}

function ownershipProblems({ owns }: PlannedChild, isOwned: (path: string) => boolean): string[] {
  return owns.flatMap((path) => {
    const problem =
      pathProblem(path) ??
      (isOwned(normalisePath(path)) ? null : 'lies outside the paths that you own. Stay in them');
    return problem === null ? [] : [`owns "${path}", which ${problem}`];
  });
}
