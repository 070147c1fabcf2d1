// What planners answer. The descriptions are part of the prompt: models read them.
import * as z from 'zod';
import { streamSchema } from '../station/stream';
import { text } from '../text-schemas';

const checks = z
  .array(text(2000))
  .max(20)
  .describe(
    'Shell commands that must exit 0. They run in order from the repository root, in a clean ' +
      "checkout, after the project's setup.",
  );

export const SHOWCASE_KINDS = ['app', 'terminal', 'api', 'throwaway-ui', 'slideshow'] as const;

const showcaseSchema = z.object({
  kind: z.enum(SHOWCASE_KINDS),
  brief: text(2000).describe('What it should let the engineer see or try.'),
});
export type ShowcaseRequest = z.infer<typeof showcaseSchema>;

/** On a child, its gates. On a plan, the gates of all its children's work together. */
const gates = {
  checks: checks.default([]),
  review: z
    .boolean()
    .default(false)
    .describe('Also review assembled work. Every leaf is reviewed anyway.'),
  reviewTier: z.string().optional().describe('The tier that reviews. Leave out for the default.'),
  reviewers: z
    .array(text(500))
    .max(4)
    .default([])
    .describe(
      'Further reviewers who see only the diff, each named by its concern, such as "security".',
    ),
  resources: z
    .array(text(60))
    .max(10)
    .default([])
    .describe('Names of what its checks and showcase cannot share with others, such as "display".'),
  showcase: showcaseSchema
    .optional()
    .describe('A developer preview, built from the finished work.'),
  approval: z
    .boolean()
    .default(false)
    .describe(
      'The engineer must approve the finished work. Only where the approval policy says so.',
    ),
};
export type DeclaredGates = z.infer<z.ZodObject<typeof gates>>;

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
  brief: text(20_000).describe('All that its agent needs beyond the goal.'),
  owns: z
    .array(text(1000))
    .max(5000)
    .describe(
      'Every file or folder that it may create, change or delete, from the repository root. ' +
        'No globs. "." is the whole repository.',
    ),
  reads: z
    .array(text(1000))
    .max(100)
    .default([])
    .describe('The files that hold the types and signatures which it must keep to.'),
  dependsOn: z
    .array(z.string())
    .default([])
    .describe('Keys of the siblings whose finished work it needs.'),
  tier: z
    .string()
    .optional()
    .describe('The tier that executes this leaf or plans this chunk. Leave out for the default.'),
  covers: z
    .array(z.int().min(1))
    .max(20)
    .default([])
    .describe('The numbers of the acceptance criteria that it helps to meet.'),
  ...gates,
  approvalPolicy: text(4000)
    .optional()
    .describe('For a chunk: what the approval policy means for its part, if that needs saying.'),
  estimate: estimateSchema.describe('For this child and everything below it, reviews included.'),
});
export type PlannedChild = z.infer<typeof childSchema>;

const seamsSchema = z.object({
  brief: text(20_000).describe(
    'Exactly which files, types, stubs, wiring and dependencies to lay down.',
  ),
  checks: checks
    .min(1)
    .describe('Commands that prove that the skeleton builds, with its stubs unfilled.'),
  estimate: estimateSchema,
});
export type Seams = z.infer<typeof seamsSchema>;

const riskSchema = z.object({
  description: text(2000).describe('What is doubtful, as a question that evidence can settle.'),
  probe: z
    .enum(['poc', 'research'])
    .nullable()
    .describe(
      '"poc" tries it in a throwaway workspace, "research" reads up on it without the dependencies installed, null is routine.',
    ),
});
export type Risk = z.infer<typeof riskSchema>;

export const planSchema = z.object({
  summary: text(10_000).describe(
    'The approach, and the names and interfaces that the children must agree on. All of them read it.',
  ),
  seams: seamsSchema.optional().describe('A skeleton that is committed before the children start.'),
  children: z.array(childSchema).default([]),
  keep: z
    .array(z.string())
    .default([])
    .describe('When there is an earlier plan: the keys of its children that stay as they are.'),
  risks: z.array(riskSchema).max(10).default([]),
  stream: streamSchema
    .optional()
    .describe('Only if the children are two or more leaves, each after the one before.'),
  ...gates,
  criteria: z
    .array(text(1000))
    .max(20)
    .optional()
    .describe(
      'The whole new list of acceptance criteria, with each that still holds at its old number. It is read only if the engineer has just edited the goal, or the plan, a finding or the preview of the whole goal, or sent that plan back with a note: not after their words on one child. Give it only if their words outdate or add to the criteria.',
    ),
});
export type Plan = z.infer<typeof planSchema>;

export const replanSchema = z.object({
  decision: z
    .enum(['reaffirmed', 'invalidated'])
    .describe('Whether your plan still stands, or must be replaced.'),
  reason: text(2000).describe(
    'In a sentence or two. The engineer and the agents both read it, so call neither "you".',
  ),
  plan: planSchema.optional().describe('If invalidated: the plan that replaces it.'),
  redo: z
    .array(z.string())
    .default([])
    .describe(
      'Keys of leaves whose briefs still hold, but whose work must be done again. With a new plan, list them under its `keep` too.',
    ),
});
export type Replan = z.infer<typeof replanSchema>;
