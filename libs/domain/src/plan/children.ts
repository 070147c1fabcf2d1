import { type Gates, keyOf, type Node, type NodeSpec } from '../run/node';
import type { Run } from '../run/state';
import { childNodes } from '../run/tree';
import { unique } from '../text';
import type { PlanBounds } from './check-plan';
import { normalisePath } from './ownership';
import type { DeclaredGates, Plan, PlannedChild } from './schema';
import { isSeams, seamsOf, seamsSpec } from './seams';
import { sequence } from './sequence';

export function planBounds(run: Run, node: Node): PlanBounds {
  return {
    owns: node.owns,
    protected: run.project.protected,
    tiers: run.ladder.tiers,
    maxChildren: run.options.maxNodes - run.nodes.size + node.children.length,
    allowsChunks: allowsChunks(run, node),
    hasSeams: seamsOf(run, node) !== null,
    keepable: childNodes(run, node)
      .filter(({ id }) => !isSeams(id))
      .map(({ id, kind, owns, dependsOn }) => ({
        key: keyOf(id),
        owns,
        dependsOn: dependsOn.map(keyOf),
        isLeaf: kind === 'leaf',
      })),
  };
}

/** The nodes of a plan that has passed its check, in the order in which their work is assembled. */
export function childrenOf(run: Run, lead: Node, plan: Plan): NodeSpec[] {
  const kept = childNodes(run, lead).filter(({ id }) => plan.keep.includes(keyOf(id)));
  // Work that is kept was built on the earlier seams, so they stay unless new ones are given.
  const seams = plan.seams ? seamsSpec(lead, plan.seams) : kept.length > 0 && seamsOf(run, lead);
  const specs = [
    ...(seams ? [{ ...specOf(seams), owns: lead.owns }] : []),
    ...kept.map(specOf),
    ...plan.children.map((child) => specFor(run, lead, child)),
  ];
  const siblings = specs.map((spec) => ({ ...spec, key: spec.id }));
  return sequence(siblings).map((spec) => {
    // One that owns nothing overlaps nothing, but still reads the seams.
    const isLoose = seams && spec.id !== seams.id && spec.owns.length === 0;
    return specOf(isLoose ? { ...spec, after: [seams.id] } : spec);
  });
}

export function gatesFor({ ladder, options }: Run, declared: DeclaredGates): Gates {
  const { checks, review, reviewTier, reviewers, resources, showcase = null, approval } = declared;
  return {
    checks,
    reviewTier: reviewTier ?? (review ? ladder.roles.review : null),
    reviewers,
    resources,
    showcase,
    approval: approval && options.approvalPolicy !== null,
  };
}

/** Whether work done for one serves for the other. A new title or estimate changes nothing. */
export function isSameTask(a: NodeSpec, b: NodeSpec): boolean {
  const essence = ({ tier, brief, owns, dependsOn, gates, approvalPolicy }: NodeSpec): string =>
    JSON.stringify([tier, brief, owns.toSorted(), dependsOn.toSorted(), gates, approvalPolicy]);
  return essence(a) === essence(b);
}

function specFor(run: Run, lead: Node, child: PlannedChild): NodeSpec {
  const { roles } = run.ladder;
  const idOf = (key: string): string => `${lead.id}/${key}`;
  const isLeaf = child.kind === 'leaf' || !allowsChunks(run, lead);
  return {
    id: idOf(child.key),
    kind: isLeaf ? 'leaf' : 'chunk',
    tier: child.tier ?? (isLeaf ? roles.execute : roles.planChunk),
    title: child.title,
    brief: child.brief,
    owns: unique(child.owns.map(normalisePath)),
    reads: child.reads,
    dependsOn: unique(child.dependsOn).map(idOf),
    after: [],
    covers: child.covers,
    // Every leaf is reviewed, so for a leaf `review` declares nothing.
    gates: gatesFor(run, { ...child, review: child.review && !isLeaf }),
    approvalPolicy: isLeaf ? null : (child.approvalPolicy ?? null),
    estimate: child.estimate,
  };
}

function specOf(node: NodeSpec): NodeSpec {
  const { id, kind, tier, title, brief, owns, dependsOn, after, covers, gates } = node;
  const { reads, approvalPolicy, estimate } = node;
  return {
    ...{ id, kind, tier, title, brief, owns, reads },
    ...{ dependsOn, after, covers, gates, approvalPolicy, estimate },
  };
}

function allowsChunks({ options }: Run, lead: Node): boolean {
  return lead.depth + 1 < options.maxDepth;
}
