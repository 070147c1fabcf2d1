// A run as clients see it. The schemas are the API's description, and the source of these types.
import * as z from 'zod';
import { heldBehind, isHeldUp } from '../board/measures';
import { type Wait, waitSchema } from '../fleet/waits';
import { pullRequestSchema } from '../github/pull-request';
import { type Nanos, toUsd } from '../money';
import { partialSchema, viewPartial } from '../partial/export';
import { isExportable } from '../partial/passed-work';
import { draftSchema, type PlanDraft } from '../plan/draft';
import { forecastOf, withPlanning } from '../plan/forecast';
import { publicId } from '../plan/seams';
import { diffstatSchema } from '../revision';
import { attentionSchema } from '../run/attention';
import { skippedNodes } from '../run/skips';
import { nodeOf, ROOT, type Run } from '../run/state';
import { clocksAt, RUN_STATUSES, runStatus } from '../run/status';
import { scoresOf, scoresSchema } from '../score/run-scores';
import { callSchema } from '../self-audit/call';
import { caveatsOf, waiverSchema, waiversOf } from './caveats';
import { nodeViewSchema, viewNodes } from './node-view';

export const runSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(RUN_STATUSES),
  reason: z
    .string()
    .nullable()
    .describe('Why it is paused, held, short of a worker or of its database, or why it failed.'),
  priority: z.string().nullable(),
  pauseCause: z
    .enum(['usd', 'minutes', 'day', 'provider', 'person'])
    .nullable()
    .describe("A limit of the run, the day's ceiling, the model provider, or a person."),
  repo: z.string(),
  ref: z.string().nullable(),
  base: z.string(),
  branch: z.string().nullable().describe('The latest delivery, even if the run has reopened.'),
  commit: z.string().nullable(),
  createdAt: z.string(),
  spentUsd: z.number(),
  predictedUsd: z.number().nullable().describe("The planners' newest estimates, rolled up."),
  forecastUsd: z
    .number()
    .nullable()
    .describe(
      'That, and what refining, planning and probing have cost. Compare it with the budget.',
    ),
  budgetUsd: z.number().nullable(),
  budgetMinutes: z.number().nullable(),
  attention: z.array(attentionSchema),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runViewSchema = runSummarySchema.extend({
  seq: z.int().describe('The last event that this view includes.'),
  prompt: z.string(),
  isLocal: z.boolean().describe('Whether the branch is made in `repo`. If not, take the bundle.'),
  issue: z.string().nullable(),
  criteria: z.array(z.string()),
  assumptions: z.array(z.string()),
  answers: z.array(
    z.object({ question: z.string(), answer: z.string(), isRecommended: z.boolean() }),
  ),
  calls: z.array(callSchema).describe('Its automatic answers and recommendations.'),
  branches: z
    .array(z.object({ nodeId: z.string(), branch: z.string(), commit: z.string() }))
    .describe("Stations' own branches."),
  notices: z.array(z.string()),
  unconfirmedUsd: z.number().describe('The part of spentUsd for calls whose end is unknown.'),
  activeMinutes: z.number().describe('Counted against budgetMinutes.'),
  waitedMinutes: z.number().describe('Paused, held or waiting for a person. Not counted.'),
  scores: scoresSchema.nullable().describe('Null until the run has succeeded or failed.'),
  misfits: z.array(z.object({ nodeId: z.string(), fit: z.string(), reason: z.string() })),
  skipped: z.array(z.object({ id: z.string(), title: z.string(), reason: z.string() })),
  waivers: z.array(waiverSchema),
  caveats: z.array(z.string()).describe('What is untested, excused, replaced, flaky or waived.'),
  diffstat: diffstatSchema.nullable(),
  pullRequest: pullRequestSchema.nullable(),
  isExportable: z.boolean().describe('It has not succeeded, and some change has passed its gates.'),
  partial: partialSchema.nullable().describe('The latest export of the work that passed.'),
  nodes: z.array(nodeViewSchema).describe('Each node before its children.'),
  drafts: z.array(draftSchema).describe('The children of plans that are still being written.'),
  waits: z.array(waitSchema).describe('Steps with no attested worker, or whose model is limited.'),
});
export type RunView = z.infer<typeof runViewSchema>;

export const tierSpendSchema = z.object({
  byTier: z.record(z.string(), z.number()).describe('Dollars, for each tier that has spent any.'),
});
export type TierSpend = z.infer<typeof tierSpendSchema>;

/** A run's totals in the ledger. */
export interface Spend {
  spentNanos: Nanos;
  unconfirmedNanos: Nanos;
}

/** What changes too often to be events. */
export interface Live extends Spend {
  drafts?: PlanDraft[];
  waits?: Wait[];
  /** Why the database cannot be used. */
  outage?: string | null;
}

export function summariseRun(run: Run, spentNanos: Nanos): RunSummary {
  const { id, repo, ref, base, end, pause, budget, delivery } = run;
  const root = nodeOf(run, ROOT);
  const predictedUsd = root.plan ? forecastOf(run, root).costUsd : null;
  const held = isHeldUp(run) ? `Its next leaves are ${heldBehind(run.measures.holds)}.` : null;
  return {
    ...{ id, title: root.title, status: runStatus(run), repo, ref, base },
    reason: end?.status === 'failed' ? end.reason : (pause?.message ?? held),
    priority: run.options.priority,
    pauseCause: pause?.cause ?? null,
    branch: delivery?.branch ?? null,
    commit: delivery?.commit ?? null,
    createdAt: new Date(run.createdAt).toISOString(),
    spentUsd: toUsd(spentNanos),
    predictedUsd,
    forecastUsd: predictedUsd === null ? null : withPlanning(run, predictedUsd),
    budgetUsd: budget.usd,
    budgetMinutes: budget.minutes,
    attention: [...run.attention.values()].map((item) => ({
      ...item,
      nodeId: publicId(item.nodeId),
    })),
  };
}

export function viewRun(run: Run, live: Live, now: number): RunView {
  const { activeMs, waitedMs } = clocksAt(run, now);
  const summary = summariseRun(run, live.spentNanos);
  const waits = (live.waits ?? []).filter(({ stepId }) => run.steps.has(stepId));
  const outage = run.end ? null : live.outage;
  return {
    ...summary,
    reason:
      summary.reason ?? outage ?? waits.find(({ cause }) => cause === 'no-worker')?.reason ?? null,
    seq: run.seq,
    prompt: run.prompt,
    isLocal: run.isLocal,
    issue: run.issue ?? null,
    criteria: run.goal?.criteria ?? [],
    assumptions: run.goal?.assumptions ?? [],
    answers: run.answers,
    calls: [...run.calls.values()],
    branches: [...run.nodes.values()].flatMap(({ id: nodeId, delivery }) =>
      delivery ? [{ nodeId, branch: delivery.branch, commit: delivery.commit }] : [],
    ),
    notices: run.notices,
    unconfirmedUsd: toUsd(live.unconfirmedNanos),
    activeMinutes: activeMs / 60_000,
    waitedMinutes: waitedMs / 60_000,
    scores: run.end && run.end.status !== 'cancelled' ? scoresOf(run) : null,
    misfits: run.tierFit?.misfits ?? [],
    skipped: skippedNodes(run).map(({ id, title, reason }) => ({
      id,
      title,
      reason: reason ?? '',
    })),
    waivers: waiversOf(run),
    caveats: caveatsOf(run),
    diffstat: run.delivery?.diffstat ?? null,
    nodes: viewNodes(run, now, waits),
    waits,
    pullRequest: run.pullRequest,
    isExportable: isExportable(run),
    partial: viewPartial(run),
    drafts: (live.drafts ?? []).filter(({ stepId }) => run.steps.has(stepId)),
  };
}

/** By its forecast, whatever has been spent so far. */
export function isOverBudget({ forecastUsd, budgetUsd }: RunView): boolean {
  return (forecastUsd ?? 0) > (budgetUsd ?? Infinity);
}
