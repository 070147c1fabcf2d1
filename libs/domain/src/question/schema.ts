// An executor's question, and its assessment. The descriptions are part of the prompt.
import * as z from 'zod';
import { reportSchema } from '../answers';
import { pathProblem } from '../plan/ownership';
import { text } from '../text-schemas';

/** In one version of a node. Past them, the task was badly set. */
export const MAX_QUESTIONS = 5;

const askedSchema = z.object({
  text: text(2000).describe('The question, with all that someone new to your task needs to know.'),
  options: z.array(text(300)).min(1).max(6).describe('The likely answers, your own choice first.'),
  paths: z
    .array(text(1000))
    .max(20)
    .default([])
    .describe('Only to ask for more paths: the files that you need to change and do not own.'),
});
export type AskedQuestion = z.infer<typeof askedSchema>;

export const reportOrQuestionSchema = reportSchema.extend({
  status: z
    .enum(['done', 'blocked', 'asking'])
    .describe(
      '"asking" to have `question` answered before you go on. "blocked" if the task cannot be ' +
        'done properly as it was set; its planner or a person then decides.',
    ),
  question: askedSchema.optional().describe('Only if asking.'),
});
export type ReportOrQuestion = z.infer<typeof reportOrQuestionSchema>;

export function checkAsking({ status, question }: ReportOrQuestion, mayAsk: boolean): string[] {
  if (status !== 'asking') return [];
  if (!mayAsk)
    return [`You have had your ${MAX_QUESTIONS} questions. Finish, or submit "blocked".`];
  if (!question) return ['Give the `question`.'];
  return question.paths.flatMap((path) => {
    const problem = pathProblem(path);
    return problem === null ? [] : [`"${path}" ${problem}.`];
  });
}

export const assessmentSchema = z.object({
  answer: text(1000).describe('The best answer, in words that the executor can act on.'),
  reason: text(1000).describe('Why, in a sentence or two, for the engineer.'),
  allowsPaths: z.boolean().default(false).describe('If it asks for paths: it should have them.'),
  alternatives: z.array(text(300)).max(6).default([]).describe('Other sensible answers.'),
  criterion: z.int().nullable().default(null).describe('The acceptance criterion that settles it.'),
  priority: z
    .string()
    .max(100)
    .nullable()
    .default(null)
    .describe('Or the id of the priority that does.'),
  isReversible: z.boolean().describe('A later commit could undo a wrong answer, at little cost.'),
  concernsOnlyAsker: z
    .boolean()
    .describe("No other task's work or interface depends on the answer."),
  confidence: z
    .number()
    .min(0)
    .max(1)
    .describe('The chance that the engineer would answer the same.'),
  hardGate: z
    .enum(['pushing', 'merging', 'deploying', 'changing protected paths', 'raising a budget'])
    .nullable()
    .default(null)
    .describe('Set it if the question asks for any of these.'),
});
export type Assessment = z.infer<typeof assessmentSchema>;

/** A question that its asker is parked on. */
export interface OpenQuestion extends AskedQuestion {
  /** Null until it has been assessed and found to be a person's to answer. */
  escalated: { assessment: Assessment | null; unmet: string[] } | null;
}

export const settledSchema = z.object({
  question: askedSchema,
  answer: z.string(),
  granted: z.array(z.string()).describe('The paths that the node may change as well.'),
  by: z.enum(['code', 'person']),
  callId: z.string(),
});
export type SettledQuestion = z.infer<typeof settledSchema>;
