// What a planner is told beyond its assignment.
import { planBounds } from '../plan/children';
import { headOf } from '../run/assembly';
import { briefOf, keyOf, type Node, tierOf } from '../run/node';
import { skipsOutOfSight } from '../run/skips';
import { nodeOf, type Run } from '../run/state';
import { childNodes, lineageOf } from '../run/tree';
import { clip } from '../text';
import { findingsOf } from './assignment';
import type { Assigned, Planning, PresentPlan } from './task';

const PRESENT_BRIEFS_LENGTH = 80_000;
const MAX_DECISIONS = 10;
const MAX_SKIPS = 40;
const SKIPPED_BRIEF_LENGTH = 500;

export function planningOf(run: Run, node: Node): Omit<Planning, keyof Assigned> {
  const { base, ladder, budget } = run;
  const { doubts, pinned, decisions } = node;
  const failure = doubts.find(({ cause }) => cause === 'gate' || cause === 'attempts');
  const before = run.retired.findLast(({ id }) => id === node.id);
  return {
    ladder,
    bounds: planBounds(run, node),
    budgetUsd: budget.usd,
    approvalPolicy: policyFor(run, node),
    present: presentPlanOf(run, node),
    skipped: skipsOutOfSight(run, node)
      .slice(-MAX_SKIPS)
      .map(({ title, brief, owns }) => ({ title, brief: clip(brief, SKIPPED_BRIEF_LENGTH), owns })),
    wanted: pinned.plan ?? null,
    briefBefore:
      !node.isPlanned && before?.plan && before.brief !== node.brief ? before.brief : null,
    decisions: decisions.slice(-MAX_DECISIONS),
    doubts,
    tree:
      failure && node.isPlanned
        ? headOf(run, nodeOf(run, failure.leaf ?? node.id))
        : { base, changes: [] },
  };
}

function presentPlanOf(run: Run, node: Node): PresentPlan | null {
  if (!node.plan) return null;
  const { summary, gates } = node.plan;
  const briefLength = Math.ceil(PRESENT_BRIEFS_LENGTH / node.children.length);
  return {
    summary,
    gates,
    stream: node.stream,
    risks: findingsOf(run, node),
    children: childNodes(run, node).map((child) => ({
      ...{
        kind: child.kind,
        tier: tierOf(child),
        title: child.title,
        owns: child.owns,
        covers: child.covers,
        gates: child.gates,
      },
      key: keyOf(child.id),
      brief: clip(briefOf(child), briefLength),
      dependsOn: child.dependsOn.map(keyOf),
      isByPerson: child.pinned.brief !== undefined,
      state: stateOf(child),
    })),
  };
}

/** The nearest restatement. A lead can word the policy for its children, but cannot make one up. */
function policyFor(run: Run, node: Node): string | null {
  if (run.options.approvalPolicy === null) return null;
  return lineageOf(run, node).find(({ approvalPolicy }) => approvalPolicy)?.approvalPolicy ?? null;
}

function stateOf(node: Node): string {
  if (node.skippedByPerson) return 'skipped by the engineer, so leave its work out';
  if (node.phase !== 'active') return node.phase;
  if (node.attemptState === 'failed') return 'failed';
  if (node.passed.review && node.isReopened) return 'done, on work that has changed since';
  return node.isStarted || node.work || node.plan ? 'under way' : 'not started';
}
