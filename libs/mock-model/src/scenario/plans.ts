import {
  type DeclaredGates,
  type Estimate,
  type Plan,
  type PlannedChild,
  type Replan,
  ROOT,
  type Seams,
  type Stream,
} from '@echelon/domain';
import { reject } from '../api/errors';
import { canonicalJson, hashOf } from '../hash';
import type { ScenarioNode } from './schema';
import {
  briefOf,
  childrenOf,
  isChunk,
  keyOf,
  type Node,
  ownsOf,
  revisionsOf,
  risksOf,
  summaryOf,
  titleOf,
} from './tree';

const LEAF_ESTIMATE: Estimate = { tokens: 10_000, costUsd: 0.05, minutes: 1 };

const PLAIN_STREAM: Stream = {
  ...{ changesManyFiles: false, needs: 'nothing', isLasting: false, expectsQuestions: false },
  ...{ sharedTokens: 10_000, ownTokens: 1000, turns: 2 },
};

export function planOf(node: Node): Plan {
  if (!isChunk(node)) reject(`The scenario has no plan for "${node.id}". Give it children.`);
  return {
    summary: summaryOf(node),
    ...(node.script.seams && { seams: seamsOf(node.script) }),
    children: childrenOf(node).map(entryOf),
    keep: [],
    ...(node.script.stream && { stream: { ...PLAIN_STREAM, ...node.script.stream } }),
    risks: risksOf(node).map(({ description, probe }) => ({ description, probe })),
    // A chunk's gates were declared by its lead. The root has none to do so.
    ...gatesOf(node.id === ROOT ? node.script : {}),
  };
}

export function replanOf(node: Node): Replan {
  const { redo = [] } = node.script;
  const [, next] = revisionsOf(node);
  return next && isChunk(node)
    ? { decision: 'invalidated', reason: 'The plan no longer holds.', plan: planOf(next), redo }
    : { decision: 'reaffirmed', reason: 'The plan still holds.', redo };
}

function seamsOf({ seams = {}, seamsChecks = ['true'] }: ScenarioNode): Seams {
  const brief = `Lay the scripted seams (script ${hashOf(canonicalJson(seams)).slice(0, 8)}).`;
  return { brief, checks: seamsChecks, estimate: LEAF_ESTIMATE };
}

function entryOf(node: Node): PlannedChild {
  const { reads = [], dependsOn = [], covers = [1], tier, approvalPolicy } = node.script;
  return {
    key: keyOf(node),
    kind: isChunk(node) ? 'chunk' : 'leaf',
    title: titleOf(node),
    brief: briefOf(node),
    owns: ownsOf(node),
    reads,
    dependsOn,
    ...(tier !== undefined && { tier }),
    covers,
    ...gatesOf(node.script),
    ...(approvalPolicy !== undefined && { approvalPolicy }),
    estimate: estimateOf(node),
  };
}

function gatesOf(script: ScenarioNode): DeclaredGates {
  const { checks = [], review = false, approval = false, reviewTier, showcase } = script;
  const { reviewers = [], resources = [] } = script;
  return {
    checks,
    review,
    reviewers,
    resources,
    ...(reviewTier !== undefined && { reviewTier }),
    ...(showcase && {
      showcase: { kind: showcase.kind, brief: showcase.brief ?? 'Show the finished work.' },
    }),
    approval,
  };
}

function estimateOf(node: Node): Estimate {
  if (node.script.estimate) return node.script.estimate;
  if (!node.script.children) return LEAF_ESTIMATE;
  return childrenOf(node)
    .map(estimateOf)
    .reduce((sum, part) => ({
      tokens: sum.tokens + part.tokens,
      costUsd: sum.costUsd + part.costUsd,
      minutes: sum.minutes + part.minutes,
    }));
}
