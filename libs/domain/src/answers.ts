// What each role must answer. The descriptions are part of the prompt: models read them.
import * as z from 'zod';
import { commandsSchema } from './project/baseline';
import { text } from './text-schemas';

export const goalSchema = z.object({
  title: text(100).describe('Imperative and short, like a commit subject. It names the branch.'),
  brief: text(20_000).describe(
    'The request made precise: what to build, what to leave alone, and the facts about this ' +
      'repository that planners and executors need. They know it as "the goal".',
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

const questionSchema = z.object({
  question: text(1000),
  recommended: text(1000).describe('The answer that your goal assumes.'),
  reason: text(1000).describe('Why you recommend it.'),
  alternatives: z.array(text(1000)).max(6).default([]).describe('Other likely answers.'),
});
export type Question = z.infer<typeof questionSchema>;

export const refinementSchema = goalSchema.extend({
  ...commandsSchema.shape,
  questions: z
    .array(questionSchema)
    .default([])
    .describe(
      'If you may ask: each question of preference that only the engineer can settle, weightiest first.',
    ),
});

export const formSchema = z.object({
  kind: z.enum(['choice', 'confirm', 'text']),
  label: text(1000).describe('The question, in one plain sentence.'),
  options: z.array(text(300)).max(8).default([]).describe('For a choice: two or more.'),
  recommended: text(1000).describe('For a choice one of its options; for a confirm "yes" or "no".'),
  reason: text(1000).describe('Why that is recommended, in one sentence.'),
});
export type Form = z.infer<typeof formSchema>;

export const formsSchema = z.object({
  forms: z.array(formSchema).describe('One for each question, in the same order.'),
});

export const previewSchema = z.object({
  preview: text(8000).describe('Markdown: what a person would see once this task is done.'),
});

export const findingSchema = z.object({
  impact: z
    .enum(['changes', 'confirms', 'none'])
    .describe('Whether the evidence changes the plan, confirms it, or has no bearing on it.'),
  report: text(8000).describe('The answer first, then the evidence, then what is still unknown.'),
  sources: z.array(text(500)).max(30).default([]).describe('Files, commands and URLs.'),
});
export type Finding = z.infer<typeof findingSchema>;

export const reportSchema = z.object({
  status: z
    .enum(['done', 'blocked'])
    .describe(
      '"blocked" if the task cannot be done properly as it was set. Its planner or a person then decides.',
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

export const scoutSchema = z.object({ answer: z.string().min(1).max(2000) });

const feedback = text(8000).describe(
  'If approving, a sentence on what you verified, and after a trivial fix, on what you changed: the ' +
    'engineer reads it. Otherwise, for its author, each problem, its place and its fix.',
);

export const reviewSchema = z.object({
  verdict: z
    .enum(['approve', 'trivial', 'substantive', 'wrong-approach'])
    .describe(
      '"trivial": you have made the small fix yourself. "substantive": its author should fix it. ' +
        '"wrong-approach": it should be thrown away and started again.',
    ),
  feedback,
  waivers: z
    .array(z.object({ id: z.string().max(40), reason: text(1000) }))
    .max(100)
    .default([])
    .describe("The audit's blocking findings that are right to keep, each with its reason."),
  brief: text(20_000)
    .optional()
    .describe(
      'For "wrong-approach": the whole brief written again, for an agent that starts afresh.',
    ),
  beyondTier: z
    .boolean()
    .default(false)
    .describe('For "wrong-approach": the brief was clear, and a stronger model is needed.'),
});
export type Review = z.infer<typeof reviewSchema>;

/** From a reviewer that the plan added. */
export const opinionSchema = z.object({ verdict: z.enum(['approve', 'substantive']), feedback });

export const tierFitSchema = z.object({
  misfits: z
    .array(
      z.object({
        nodeId: z.string(),
        fit: z.enum(['too-strong', 'too-weak']),
        reason: text(500),
      }),
    )
    .describe('Only the nodes whose tier was wrong. Empty if every tier fitted.'),
});
export type Misfit = z.infer<typeof tierFitSchema>['misfits'][number];
