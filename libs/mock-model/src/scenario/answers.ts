// What each role submits. The types are the product's own, so the two cannot drift apart.
import type { Estimate, Finding, Goal, Plan, PlannedChild, Report, Review } from '@echelon/domain';
import { reject } from '../api/errors';
import type { Scenario, ScenarioAttempt } from './schema';
import {
  briefOf,
  childrenOf,
  isChunk,
  keyOf,
  type Node,
  ownsOf,
  risksOf,
  ROOT,
  titleOf,
} from './tree';

const LEAF_ESTIMATE: Estimate = { tokens: 10_000, costUsd: 0.05, minutes: 1 };

export function goalOf({ prompt, goal, root }: Scenario): Goal {
  const request = prompt.trim();
  const clip = (text: string, length: number): string => text.slice(0, length).toWellFormed();
  return {
    title: goal?.title ?? root.title ?? clip(request.replaceAll(/\s+/g, ' '), 60).trim(),
    brief: goal?.brief ?? root.brief ?? clip(request, 20_000),
    criteria: goal?.criteria ?? ['The request is met and every check passes.'],
    assumptions: goal?.assumptions ?? [],
  };
}

export function planOf(node: Node): Plan {
  if (!isChunk(node)) reject(`The scenario has no plan for "${node.id}". Give it children.`);
  // A chunk's gates were declared by its lead. The root has none to do so.
  const { checks = [], review = false } = node.id === ROOT ? node.script : {};
  return {
    summary: node.script.summary ?? `Split ${node.id} into parts that are built separately.`,
    children: childrenOf(node).map(entryOf),
    risks: risksOf(node).map(({ probe, description }, index) => ({
      description: description ?? `Does assumption ${index + 1} of ${node.id} hold?`,
      probe,
    })),
    checks,
    review,
  };
}

function entryOf(node: Node): PlannedChild {
  const { dependsOn = [], checks = [], review = false, tier } = node.script;
  return {
    key: keyOf(node),
    kind: isChunk(node) ? 'chunk' : 'leaf',
    title: titleOf(node),
    brief: briefOf(node),
    owns: ownsOf(node),
    dependsOn,
    ...(tier !== undefined && { tier }),
    checks,
    review,
    estimate: estimateOf(node),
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

export function previewOf(node: Node): { preview: string } {
  return { preview: node.script.preview ?? `Once this is done: ${titleOf(node)}.` };
}

export function findingOf(node: Node, index: number | null): Finding {
  if (index === null) reject('A probe needs x-echelon-risk, the index of its risk.');
  const { impact = 'confirms', report } =
    risksOf(node)[index] ?? reject(`The scenario has no risk ${index} for "${node.id}".`);
  return {
    impact,
    report: report ?? `Risk ${index + 1} of ${node.id} was looked into. Impact: ${impact}.`,
    sources: [],
  };
}

export function reportOf(node: Node, { blocked, summary }: ScenarioAttempt): Report {
  return {
    status: blocked === undefined ? 'done' : 'blocked',
    summary: blocked ?? summary ?? `Made the changes scripted for ${node.id}.`,
    notes: '',
  };
}

export function reviewOf({ review = 'approve', feedback }: ScenarioAttempt): Review {
  const stock =
    review === 'approve'
      ? 'The change does what its brief asks.'
      : 'The change falls short of its brief. Read the brief again and correct it.';
  // Reviewers cannot write yet, so a trivial fault goes back to its author too.
  return { verdict: review === 'trivial' ? 'substantive' : review, feedback: feedback ?? stock };
}
