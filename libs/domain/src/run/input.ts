// What people send: a new run, and the bodies of the commands that steer one.
import { z } from 'zod';
import { MAX_USD } from '../money';

const MAX_PROMPT_LENGTH = 100_000;
const MAX_MINUTES = 525_600;

const budgetUsd = z.number().positive().max(MAX_USD).nullable();
const budgetMinutes = z.number().positive().max(MAX_MINUTES).nullable();
const count = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
const line = z
  .string()
  .min(1)
  .max(4096)
  .refine((text) => !/[\0\r\n]/.test(text), 'Remove the control characters');

// Taking one of these and ignoring it would let work go ahead that a person meant to hold back.
const unsupported = (feature: string): { error: string } => ({
  error: `This version has no ${feature}. Leave the field out`,
});

const optionsSchema = z.strictObject({
  maxDepth: count(1, 10).default(3).describe('Nodes at this depth are leaves. The root is at 0.'),
  maxConcurrency: count(1, 256).default(4).describe('The most exec steps at once.'),
  maxAttempts: count(1, 20).default(3),
  maxNodes: count(2, 10_000).default(2000).describe('The root counts.'),
  previews: z.boolean().default(true),
  maxDeriskRounds: count(0, 20).default(3),
  maxQuestions: count(0, 50).default(10),
  poll: z.boolean().default(true),
  interactive: z.literal(false, unsupported('interactive runs')).default(false),
  approvePlan: z.literal(false, unsupported('plan approval')).default(false),
  approvalPolicy: z.null(unsupported('approval gates')).default(null),
  priority: z.null(unsupported('priorities')).default(null),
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
  repo: line.optional().describe('An absolute path or a git URL. Default: a new empty repository.'),
  ref: line.optional().describe("A branch, tag or commit. Default: the repository's HEAD."),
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

export const stuckAnswerSchema = z.strictObject({
  action: z.enum(['retry', 'skip', 'cancel']),
  note: z.string().trim().max(20_000).optional().describe('For a retry, guidance for the agent.'),
});
export type StuckAnswer = z.infer<typeof stuckAnswerSchema>;

export type Command =
  | { type: 'pause' | 'resume' | 'cancel' | 'skip-previews' }
  | { type: 'budget'; change: BudgetChange; committedNanos: number; ceilings: RunCeilings }
  | { type: 'answer'; attentionId: string; answer: StuckAnswer };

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
