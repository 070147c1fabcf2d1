// What each role must answer. The descriptions are part of the prompt: models read them.
import { z } from 'zod';

const text = (maxLength: number): z.ZodString => z.string().trim().min(1).max(maxLength);

const checks = z
  .array(text(2000))
  .max(20)
  .describe(
    'Shell commands that must exit 0. They run in order from the repository root, in a clean ' +
      'checkout with no ignored files, so install dependencies first where the project has any.',
  );

export const goalSchema = z.object({
  title: text(100).describe('Imperative, under 60 characters. It names the branch.'),
  brief: text(20_000).describe(
    'The request made precise: what to build, what to leave alone, and the facts about this ' +
      'repository that planners and executors need.',
  ),
  criteria: z
    .array(text(1000))
    .min(1)
    .max(20)
    .describe('Observable statements that are all true when the work is finished.'),
  assumptions: z
    .array(text(1000))
    .max(20)
    .default([])
    .describe('Choices that you made where the request was silent and a person might differ.'),
});
export type Goal = z.infer<typeof goalSchema>;

export const estimateSchema = z.object({
  tokens: z.number().min(0).max(1e12).describe('Input and output over all model calls.'),
  costUsd: z.number().min(0).max(1e6),
  minutes: z.number().min(0).max(1e6),
});
export type Estimate = z.infer<typeof estimateSchema>;

const childSchema = z.object({
  key: z
    .string()
    .regex(/^[a-z0-9-]+$/, 'Use only lower-case letters, digits and dashes')
    .max(60)
    .describe('A short name, unique among these children.'),
  kind: z
    .enum(['leaf', 'chunk'])
    .describe('A leaf is executed by one agent. A chunk gets a plan of its own first.'),
  title: text(100).describe('Imperative, like a commit subject.'),
  brief: text(20_000).describe('All that its agent needs beyond the goal. It cannot ask you.'),
  owns: z
    .array(text(1000))
    .max(5000)
    .describe(
      'Every file or folder that it may create, change or delete, from the repository root. ' +
        'No globs. "." is the whole repository.',
    ),
  dependsOn: z
    .array(z.string())
    .default([])
    .describe('Keys of the siblings whose finished work it needs.'),
  tier: z
    .string()
    .optional()
    .describe('The tier that executes this leaf or plans this chunk. Leave out for the default.'),
  checks: checks.default([]),
  review: z
    .boolean()
    .default(false)
    .describe('For a chunk: also review its assembled work. Every leaf is reviewed anyway.'),
  estimate: estimateSchema.describe('For this child and everything below it, reviews included.'),
});
export type PlannedChild = z.infer<typeof childSchema>;

const riskSchema = z.object({
  description: text(2000).describe('What is doubtful, as a question that evidence can settle.'),
  probe: z
    .enum(['poc', 'research'])
    .nullable()
    .describe(
      '"poc" tries it in a throwaway workspace, "research" reads up on it, null is routine.',
    ),
});
export type Risk = z.infer<typeof riskSchema>;

export const planSchema = z.object({
  summary: text(10_000).describe(
    'The approach, and the names and interfaces that the children must agree on. All of them read it.',
  ),
  children: z.array(childSchema).min(1),
  risks: z.array(riskSchema).max(10).default([]),
  checks: checks.default([]),
  review: z.boolean().default(false).describe("Also review the children's assembled work."),
});
export type Plan = z.infer<typeof planSchema>;

export const previewSchema = z.object({
  preview: text(8000).describe('Markdown: what a person would see once this task is done.'),
});

export const findingSchema = z.object({
  impact: z
    .enum(['changes', 'confirms', 'none'])
    .describe('Whether the evidence changes the plan, confirms it, or has no bearing on it.'),
  report: text(8000).describe('The answer first, then the evidence, then what is still unknown.'),
  sources: z.array(text(500)).max(30).default([]).describe('Files read and commands run.'),
});
export type Finding = z.infer<typeof findingSchema>;

export const reportSchema = z.object({
  status: z
    .enum(['done', 'blocked'])
    .describe(
      '"blocked" if the task cannot be done properly as it was set. A person then decides.',
    ),
  summary: text(4000).describe(
    'If done: what changed and why, as the body of its commit message. If blocked: what is in ' +
      'the way, and what would remove it.',
  ),
  notes: z
    .string()
    .max(8000)
    .default('')
    .describe('For the reviewer and for later tasks: what you ran, new interfaces, any doubts.'),
});
export type Report = z.infer<typeof reportSchema>;

export const reviewSchema = z.object({
  verdict: z
    .enum(['approve', 'substantive', 'wrong-approach'])
    .describe(
      '"substantive": its author should fix it. "wrong-approach": it should be thrown away and ' +
        'started again.',
    ),
  feedback: text(8000).describe(
    'If approving, a sentence on what you verified. Otherwise each problem, its place and its fix.',
  ),
});
export type Review = z.infer<typeof reviewSchema>;
