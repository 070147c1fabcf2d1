import { boundaryOf, fenceOf, normalisePath, pathProblem } from './ownership';
import type { Plan, Replan } from './schema';
import { dependencyOrder, type Sibling } from './sequence';

/** What a plan must stay within. */
export interface PlanBounds {
  owns: string[];
  protected: string[];
  tiers: string[];
  maxChildren: number;
  /** False at the deepest level, where every child is a leaf. */
  allowsChunks: boolean;
  /** Of the plan before. */
  hasSeams: boolean;
  keepable: (Sibling & { isLeaf: boolean })[];
}

const MAX_PROBLEMS = 20;

/** Every reason to refuse a plan, worded for the planner that must fix it. */
export function checkPlan(plan: Plan, bounds: PlanBounds): string[] {
  const kept = bounds.keepable.filter(({ key }) => plan.keep.includes(key));
  const children = [...kept, ...plan.children];
  const problems = [
    ...unknownKeys('keep', plan.keep, kept),
    ...tierProblems(plan, bounds.tiers).map((problem) => `The plan ${problem}.`),
  ];

  if (children.length === 0) problems.push('The plan has no children. Give it at least one.');
  const hasSeams = plan.seams !== undefined || (bounds.hasSeams && kept.length > 0);
  const room = bounds.maxChildren - Number(hasSeams);
  if (children.length > room) {
    problems.push(
      `The plan has ${children.length} children, but the run's node limit leaves room for ` +
        `${room}. Merge some${plan.seams ? ', or leave out the seams' : ''}.`,
    );
  }

  const keys = new Set<string>();
  for (const { key } of children) {
    if (keys.has(key)) problems.push(`The key "${key}" is used twice. Give each child its own.`);
    keys.add(key);
  }

  const isOwned = boundaryOf(bounds.owns);
  const isProtected = fenceOf(bounds.protected);
  for (const child of children) {
    const own = [
      ...tierProblems(child, bounds.tiers),
      ...dependencyProblems(child, keys),
      ...ownershipProblems(child, isOwned),
      ...child.owns
        .filter((path) => isProtected(normalisePath(path)))
        .map((path) => `owns "${path}", which the repository protects. Do without changing it`),
    ];
    problems.push(...own.map((problem) => `"${child.key}" ${problem}.`));
  }

  const { cycle } = dependencyOrder(children);
  if (cycle) problems.push(`These depend on each other: ${cycle.join(' -> ')}. Break the cycle.`);

  return problems.slice(0, MAX_PROBLEMS);
}

export function checkReplan({ decision, plan, redo }: Replan, bounds: PlanBounds): string[] {
  const leaves = bounds.keepable.filter(({ isLeaf }) => isLeaf);
  const problems = unknownKeys('redo', redo, leaves);
  if (decision === 'reaffirmed') {
    return plan
      ? ['A plan that is reaffirmed is not replaced. Leave `plan` out, or invalidate.']
      : problems;
  }
  return [...problems, ...(plan ? checkPlan(plan, bounds) : ['Give the plan that replaces it.'])];
}

function unknownKeys(field: string, keys: string[], known: Sibling[]): string[] {
  return keys
    .filter((key) => !known.some((sibling) => sibling.key === key))
    .map(
      (key) => `"${key}" in \`${field}\` is not such a child of the earlier plan. Leave it out.`,
    );
}

function tierProblems(
  named: { key?: string; tier?: string; reviewTier?: string },
  tiers: string[],
): string[] {
  return [named.tier, named.reviewTier]
    .filter((tier) => tier !== undefined && !tiers.includes(tier))
    .map(
      (tier) => `names the unknown tier "${tier}". Use one of ${tiers.join(', ')}, or leave it out`,
    );
}

function dependencyProblems({ dependsOn }: Sibling, keys: Set<string>): string[] {
  return dependsOn
    .filter((key) => !keys.has(key))
    .map((key) => `depends on "${key}", which is not a sibling. Use only keys from this plan`);
}

function ownershipProblems({ owns }: Sibling, isOwned: (path: string) => boolean): string[] {
  return owns.flatMap((path) => {
    const problem =
      pathProblem(path) ??
      (isOwned(normalisePath(path)) ? null : 'lies outside the paths that you own. Stay in them');
    return problem === null ? [] : [`owns "${path}", which ${problem}`];
  });
}
