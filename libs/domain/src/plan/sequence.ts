import { foldPath, pathAndFolders } from './ownership';

export interface Sibling {
  key: string;
  owns: string[];
  dependsOn: string[];
}

/**
 * Puts each sibling after those that it depends on, and otherwise keeps the planner's order.
 * `cycle` holds the keys of a dependency loop, if there is one.
 */
export function dependencyOrder<S extends Sibling>(
  siblings: readonly S[],
): { ordered: S[]; cycle: string[] | null } {
  const byKey = new Map(siblings.map((sibling) => [sibling.key, sibling]));
  const ordered = new Set<S>();
  const trail = new Set<string>();

  const place = (sibling: S | undefined): string[] | null => {
    if (!sibling || ordered.has(sibling)) return null;
    if (trail.has(sibling.key)) {
      const keys = [...trail];
      return [...keys.slice(keys.indexOf(sibling.key)), sibling.key];
    }
    trail.add(sibling.key);
    for (const key of sibling.dependsOn) {
      const cycle = place(byKey.get(key));
      if (cycle) return cycle;
    }
    trail.delete(sibling.key);
    ordered.add(sibling);
    return null;
  };

  for (const sibling of siblings) {
    const cycle = place(sibling);
    if (cycle) return { ordered: [], cycle };
  }
  return { ordered: [...ordered], cycle: null };
}

/**
 * Orders siblings, and makes each wait for the earlier ones whose paths overlap its own. `after`
 * holds only the waits that `dependsOn` does not already imply. Every added wait points backwards
 * in the dependency order, so none can form a cycle.
 */
export function sequence<S extends Sibling>(siblings: readonly S[]): (S & { after: string[] })[] {
  const { ordered } = dependencyOrder(siblings);
  // Sets of siblings are bit masks, which keeps a plan with thousands of children quick.
  const upstreamOf = new Map<string, bigint>();
  const ownersAt = new Map<string, bigint>();
  const ownersBelow = new Map<string, bigint>();

  return ordered.map((sibling, index) => {
    const self = 1n << BigInt(index);
    const paths = sibling.owns.map(foldPath);
    let upstream = union(upstreamOf, sibling.dependsOn);
    const overlapping = union(ownersBelow, paths) | union(ownersAt, paths.flatMap(pathAndFolders));

    const after: string[] = [];
    for (let rest = overlapping & ~upstream; rest !== 0n; rest &= ~upstream) {
      const { key } = ordered[rest.toString(2).length - 1] as S;
      after.push(key);
      upstream |= union(upstreamOf, [key]);
    }

    upstreamOf.set(sibling.key, upstream | self);
    add(ownersAt, paths, self);
    add(ownersBelow, paths.flatMap(pathAndFolders), self);
    return { ...sibling, after };
  });
}

function union(masks: Map<string, bigint>, keys: string[]): bigint {
  return keys.reduce((all, key) => all | (masks.get(key) ?? 0n), 0n);
}

function add(masks: Map<string, bigint>, keys: string[], mask: bigint): void {
  for (const key of keys) masks.set(key, (masks.get(key) ?? 0n) | mask);
}
