// A run as clients see it. The schemas are the API's description, and the source of these types.
import { z } from 'zod';
import { type Nanos, toUsd } from '../money';
import type { Step } from '../step/step';
import { listSome } from '../text';
import { waitsFor } from './assembly';
import { clocksAt, isSettled, type Node, nodeOf, ROOT, type Run, runStatus } from './state';

const nodeViewSchema = z.object({
  id: z.string(),
  parentId: z.string().nullable(),
  kind: z.enum(['root', 'chunk', 'leaf']),
  title: z.string(),
  tier: z.string(),
  status: z.enum(['pending', 'running', 'waiting', 'done', 'stuck', 'skipped', 'cancelled']),
  detail: z.string().nullable().describe('What it is doing or waiting for, or why it stopped.'),
  version: z.int(),
  attempts: z.int(),
  dependsOn: z.array(z.string()).describe('Declared, or added because paths overlap.'),
  spentUsd: z.number().describe('The ended steps of this node and of all below it.'),
});
export type NodeView = z.infer<typeof nodeViewSchema>;

const lineCount = z.int().nullable();

export const runSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['running', 'waiting', 'paused', 'succeeded', 'failed', 'cancelled']),
  reason: z.string().nullable().describe('Why it is paused, or why it failed.'),
  repo: z.string(),
  ref: z.string().nullable(),
  base: z.string(),
  branch: z.string().nullable(),
  commit: z.string().nullable(),
  createdAt: z.string(),
  spentUsd: z.number(),
  predictedUsd: z.number().nullable().describe("The planners' estimates, rolled up."),
  budgetUsd: z.number().nullable(),
  budgetMinutes: z.number().nullable(),
  attention: z.array(
    z.object({ id: z.string(), kind: z.string(), nodeId: z.string(), message: z.string() }),
  ),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runViewSchema = runSummarySchema.extend({
  seq: z.int().describe('The last event that this view includes.'),
  prompt: z.string(),
  criteria: z.array(z.string()),
  assumptions: z.array(z.string()),
  notices: z.array(z.string()),
  unconfirmedUsd: z.number().describe('The part of spentUsd for calls whose end is unknown.'),
  activeMinutes: z.number().describe('Counted against budgetMinutes.'),
  waitedMinutes: z.number().describe('Paused or waiting for a person. Not counted.'),
  scores: z.null(),
  skipped: z.array(z.object({ id: z.string(), title: z.string(), reason: z.string() })),
  diffstat: z
    .object({
      files: z.array(z.object({ path: z.string(), added: lineCount, removed: lineCount })),
      fileCount: z.int(),
      added: z.int(),
      removed: z.int(),
    })
    .nullable(),
  nodes: z.array(nodeViewSchema).describe('Each node before its children.'),
});
export type RunView = z.infer<typeof runViewSchema>;

/** A run's totals in the ledger. */
export interface Spend {
  spentNanos: Nanos;
  unconfirmedNanos: Nanos;
}

export function summariseRun(run: Run, spentNanos: Nanos): RunSummary {
  const { id, repo, ref, base, end, pause, budget } = run;
  const root = nodeOf(run, ROOT);
  const delivery = end?.status === 'succeeded' ? end : null;
  return {
    ...{ id, title: root.title, status: runStatus(run), repo, ref, base },
    reason: end?.status === 'failed' ? end.reason : (pause?.message ?? null),
    branch: delivery?.branch ?? null,
    commit: delivery?.commit ?? null,
    createdAt: new Date(run.createdAt).toISOString(),
    spentUsd: toUsd(spentNanos),
    predictedUsd: root.plan ? +forecastUsd(run, root).toFixed(9) : null,
    budgetUsd: budget.usd,
    budgetMinutes: budget.minutes,
    attention: [...run.attention.values()],
  };
}

export function viewRun(run: Run, spend: Spend, now: number): RunView {
  const { activeMs, waitedMs } = clocksAt(run, now);
  return {
    ...summariseRun(run, spend.spentNanos),
    seq: run.seq,
    prompt: run.prompt,
    criteria: run.goal?.criteria ?? [],
    assumptions: run.goal?.assumptions ?? [],
    notices: run.notices,
    unconfirmedUsd: toUsd(spend.unconfirmedNanos),
    activeMinutes: activeMs / 60_000,
    waitedMinutes: waitedMs / 60_000,
    scores: null,
    skipped: [...run.nodes.values()]
      .filter((node) => node.phase === 'skipped')
      .map(({ id, title, reason }) => ({ id, title, reason: reason ?? '' })),
    diffstat: run.end?.status === 'succeeded' ? run.end.diffstat : null,
    nodes: viewNodes(run, now),
  };
}

// A chunk's own estimate stands only until its plan gives better ones.
function forecastUsd(run: Run, node: Node): number {
  if (node.phase === 'skipped') return 0;
  if (!node.plan) return node.estimate?.costUsd ?? 0;
  return node.children.reduce((sum, id) => sum + forecastUsd(run, nodeOf(run, id)), 0);
}

function viewNodes(run: Run, now: number): NodeView[] {
  const stepOf = new Map([...run.steps.values()].map((step) => [step.nodeId, step]));

  const subtree = (node: Node): [NodeView, ...NodeView[]] => {
    const below = node.children.map((id) => subtree(nodeOf(run, id)));
    const children = below.map(([child]) => child);
    const { id, parentId, kind, title, tier, version } = node;
    const spentUsd = children.reduce((sum, child) => sum + child.spentUsd, toUsd(node.spentNanos));
    const [status, detail] = standing(run, node, stepOf.get(id), children, now);
    const view = { id, parentId, kind, title, tier, status, detail, version, spentUsd };
    return [{ ...view, attempts: node.attempt, dependsOn: waitsFor(node) }, ...below.flat()];
  };
  return subtree(nodeOf(run, ROOT));
}

const DOING: Record<Step['kind'], string> = {
  refine: 'refining the goal',
  plan: 'planning',
  probe: 'probing a risk',
  preview: 'previewing',
  exec: 'executing',
  check: 'running checks',
  review: 'in review',
  deliver: 'delivering',
};

function standing(
  run: Run,
  node: Node,
  step: Step | undefined,
  children: NodeView[],
  now: number,
): [NodeView['status'], string | null] {
  if (node.phase === 'done' || node.phase === 'skipped') return [node.phase, node.reason];
  if (run.end) return ['cancelled', null];
  if (node.phase === 'stuck') return ['stuck', node.reason];
  if (step?.delay && step.delay.until > now) return ['waiting', step.delay.reason];
  if (step) return [step.kind === 'preview' ? 'pending' : 'running', DOING[step.kind]];
  if (children.some(({ status }) => status === 'running')) return ['running', null];

  const started = node.work !== null || children.some(({ status }) => status !== 'pending');
  const upstream = waitsFor(node).filter((id) => !isSettled(nodeOf(run, id)));
  const keys = upstream.map((id) => id.slice(id.lastIndexOf('/') + 1));
  return [started ? 'waiting' : 'pending', keys.length > 0 ? `after ${listSome(keys, 3)}` : null];
}
