// What people send: a new run, and the bodies of the commands that steer one.
import * as z from 'zod';
import type { BoardCommand } from '../board/acts';
import type { Wait } from '../fleet/waits';
import type { PullRequestTarget } from '../github/pull-request';
import { MAX_USD } from '../money';
import type { Exported } from '../partial/export';
import { planSchema } from '../plan/schema';
import type { GradeRequest } from '../self-audit/call';
import { verbatim } from '../text-schemas';
import { uploadSchema } from '../upload';
import type { AnyAnswer } from './attention';

export const MAX_CONCURRENCY = 256;
const MAX_PROMPT_LENGTH = 100_000;
const MAX_NODES = 10_000;
const MAX_MINUTES = 525_600;

const budgetUsd = z.number().positive().max(MAX_USD).nullable();
const budgetMinutes = z.number().positive().max(MAX_MINUTES).nullable();
const count = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
const line = z
  .string()
  .min(1)
  .max(4096)
  .refine((text) => !/[\0\r\n]/.test(text), 'Remove the control characters');

const optionsSchema = z.strictObject({
  maxDepth: count(1, 10).default(3).describe('Nodes at this depth are leaves. The root is at 0.'),
  maxConcurrency: count(1, MAX_CONCURRENCY)
    .optional()
    .describe('The most exec steps at once. Left out, it is 4, and a beat may lend idle slots.'),
  maxAttempts: count(1, 20).default(3),
  maxNodes: z
    .int()
    .min(2)
    .max(MAX_NODES, `The limit is ${MAX_NODES} nodes. Split the work into runs`)
    .default(2000)
    .describe('The root counts.'),
  previews: z.boolean().default(true),
  maxDeriskRounds: count(0, 20).default(3),
  maxQuestions: count(0, 50).default(10),
  poll: z.boolean().default(true),
  interactive: z.boolean().default(false).describe('Questions and the goal wait for a person.'),
  approvePlan: z
    .union([z.boolean(), z.literal('always')], 'Give true, false or "always"')
    .optional()
    .describe(
      'A plan of several leaves waits for a person; with `always`, any plan. Default: as `interactive`.',
    ),
  approvalPolicy: verbatim(4000)
    .nullable()
    .default(null)
    .describe('Which work a person must approve. Without it there are no approval gates.'),
  priority: z.string().nullable().default(null).describe('An id from the list of priorities.'),
});
export type RunOptions = z.infer<typeof optionsSchema>;

export const runInputSchema = z.strictObject({
  prompt: z
    .string({ error: 'Say what to build, as a string' })
    .trim()
    .min(1, 'It is empty. Say what to build')
    .max(
      MAX_PROMPT_LENGTH,
      `It is over ${MAX_PROMPT_LENGTH} characters. Put the details in a file`,
    ),
  repo: line
    .optional()
    .describe('An absolute path, or an https or ssh URL. Default: a new empty repository.'),
  ref: line.optional().describe("A branch, tag or commit. Default: the repository's HEAD."),
  upload: uploadSchema.optional().describe('With this, `repo` and `ref` only name what was sent.'),
  issue: line.optional().describe("A GitHub issue's URL. Its text is added to the prompt."),
  pullRequest: z
    .boolean()
    .optional()
    .describe('Approves a push to GitHub and a draft pull request. It takes the scope `full`.'),
  budgetUsd: budgetUsd.optional().describe('Default: 20. Null for no limit.'),
  budgetMinutes: budgetMinutes.optional().describe('Time waiting for a person is not counted.'),
  ...optionsSchema.shape,
});
/** As a client writes it. */
export type RunRequest = z.input<typeof runInputSchema>;
export type RunInput = z.infer<typeof runInputSchema>;

export const budgetChangeSchema = z
  .strictObject({ budgetUsd: budgetUsd.optional(), budgetMinutes: budgetMinutes.optional() })
  .refine((change) => Object.keys(change).length > 0, 'Give budgetUsd, budgetMinutes or both');
export type BudgetChange = z.infer<typeof budgetChangeSchema>;

const edited = z.strictObject({
  nodeId: z.string(),
  version: z.int().min(1).describe('The version that you read. A newer one refuses the edit.'),
});
const prose = verbatim(MAX_PROMPT_LENGTH);

export const editSchema = z.discriminatedUnion('field', [
  edited.extend({ field: z.literal('brief'), value: prose.describe("The root's is the goal.") }),
  edited.extend({
    field: z.literal('plan'),
    value: z
      .union([prose, planSchema], 'Give text, or a whole plan with a summary and children')
      .describe('Text, which the planner turns into children, or a whole plan.'),
  }),
  edited.extend({
    field: z.literal('preview'),
    value: prose.nullable().describe('What the result should be. Null has the node done again.'),
  }),
  edited.extend({
    field: z.literal('finding'),
    value: prose,
    risk: z.int().min(0).optional().describe('Its index, if the plan probes several.'),
  }),
]);
export type Edit = z.infer<typeof editSchema>;
/** As a client writes it. */
export type EditRequest = z.input<typeof editSchema>;

export type Command =
  | BoardCommand
  | { type: 'strand'; wait: Wait }
  | { type: 'pause' | 'resume' | 'cancel' | 'skip-previews' }
  | { type: 'budget'; change: BudgetChange; committedNanos: number; ceilings: RunCeilings }
  | { type: 'answer'; attentionId: string; answer: AnyAnswer }
  | { type: 'overturn'; callId: string; answer: string }
  | { type: 'grade'; callId: string; request: GradeRequest }
  | { type: 'pull-request'; target: PullRequestTarget }
  | { type: 'export'; partial: Exported }
  | { type: 'edit'; edit: Edit };

export interface RunCeilings {
  runUsd: number | null;
  runMinutes: number | null;
}

/** Why a request was turned down. Nothing has changed. */
export interface Refusal {
  refused: 'invalid' | 'wrong-state' | 'not-found';
  field?: string;
  message: string;
}

export function wrongState(message: string): Refusal {
  return { refused: 'wrong-state', message };
}

export function invalid(field: string, message: string): Refusal {
  return { refused: 'invalid', field, message };
}
