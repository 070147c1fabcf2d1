// All that one version of a node holds.
import * as z from 'zod';
import { type Finding, findingSchema, reportSchema, reviewSchema } from '../answers';
import { estimateSchema } from '../plan/schema';
import { settledSchema } from '../question/schema';
import { gatesOf } from '../run/gates';
import { briefOf, GATES, type Node, type Retired, tierOf } from '../run/node';
import type { Run } from '../run/state';
import { actualOf } from '../score/run-scores';
import { staffingSchema } from '../station/stream';

const NEVER_EXECUTED = 'never executed';

const endingSchema = z.object({
  by: z.enum(['person', 'planner', 'lead', 'code']),
  actor: z.string().optional().describe('The name of the token whose action led to it.'),
  reason: z.string(),
});

export const nodeVersionSchema = z.object({
  id: z.string(),
  version: z.int(),
  kind: z.string(),
  tier: z.string(),
  title: z.string(),
  brief: z.string(),
  owns: z.array(z.string()),
  reads: z.array(z.string()),
  dependsOn: z.array(z.string()),
  estimate: estimateSchema.nullable(),
  actual: estimateSchema.describe('Its own steps, over all attempts.'),
  plan: z
    .object({
      summary: z.string(),
      children: z.array(z.string()),
      risks: z.array(
        z.object({
          description: z.string(),
          probe: z.string().nullable(),
          finding: findingSchema.nullable(),
        }),
      ),
    })
    .nullable(),
  staffing: staffingSchema.nullable().describe('Null unless its children are a chain of leaves.'),
  questions: z.array(settledSchema).describe("Its executors', with their answers."),
  preview: z.object({ text: z.string(), tag: z.literal(NEVER_EXECUTED) }).nullable(),
  gates: z.object({
    checks: z.array(z.string()),
    reviewTier: z.string().nullable(),
    reviewers: z.array(z.string()),
    resources: z.array(z.string()),
    showcase: z.object({ kind: z.string(), brief: z.string() }).nullable(),
    approval: z.boolean(),
  }),
  passed: z.partialRecord(
    z.enum(GATES),
    z.object({
      commit: z.string().nullable(),
      stepId: z.string().nullable(),
      note: z.string().nullable(),
    }),
  ),
  reviews: z.array(reviewSchema).describe('Of this attempt.'),
  audit: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      path: z.string(),
      line: z.int().nullable(),
      message: z.string(),
    }),
  ),
  attempts: z.int(),
  report: reportSchema.nullable(),
  feedback: z
    .object({ cause: z.string(), text: z.string(), stepId: z.string().nullable() })
    .nullable()
    .describe('Why the latest failed attempt failed.'),
  editedByPerson: z.array(z.string()).describe('The fields that hold their words.'),
  ending: endingSchema.nullable().describe('The decision that ended it. Null for the present one.'),
});
export type NodeVersion = z.infer<typeof nodeVersionSchema>;

/** Oldest first. Empty if the run has never had this node. */
export function versionsOf(run: Run, nodeId: string): NodeVersion[] {
  const present = run.nodes.get(nodeId);
  const ended = run.retired.filter(({ id }) => id === nodeId);
  return [...ended, ...(present ? [present] : [])].map((node) => viewVersion(run, node));
}

export function viewVersion(run: Run, node: Node | Retired): NodeVersion {
  const { id, version, kind, title, owns, reads, dependsOn, estimate, plan, preview } = node;
  const { passed, feedback, children, findings } = node;
  return {
    ...{
      id,
      version,
      kind,
      tier: tierOf(node),
      title,
      brief: briefOf(node),
      owns,
      reads,
      dependsOn,
      estimate,
    },
    actual: actualOf(node),
    plan: plan && {
      summary: plan.summary,
      children,
      risks: plan.risks.map((risk, index) => ({ ...risk, finding: findings[index] ?? null })),
    },
    staffing: node.staffing,
    questions: node.settled,
    preview: preview ? { text: preview, tag: NEVER_EXECUTED } : null,
    gates: gatesOf(run, node),
    passed,
    reviews: Object.values(node.verdicts).map(({ review }) => review),
    audit: node.verdicts[0]?.findings ?? [],
    attempts: node.attempt,
    report: node.work?.report ?? null,
    feedback,
    editedByPerson: Object.keys(node.pinned),
    ending:
      'ending' in node
        ? { by: node.ending.by, actor: node.actor, reason: node.ending.reason }
        : null,
  };
}

export const IMPACT_WORDS: Record<Finding['impact'], string> = {
  changes: 'changes the plan',
  confirms: 'confirms the plan',
  none: 'has no bearing',
};

const ENDERS = { person: 'a person', planner: 'its planner', lead: 'its lead', code: 'Echelon' };

/** Who ended a version, by name if it was a person. */
export function enderOf({ by, actor }: { by: keyof typeof ENDERS; actor?: string }): string {
  return (by === 'person' && actor) || ENDERS[by];
}
