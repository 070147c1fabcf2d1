// What a lead says of leaves that form a chain. The descriptions are part of the prompt.
import * as z from 'zod';

const tokens = z.number().min(0).max(1e7);

export const streamSchema = z.object({
  changesManyFiles: z.boolean().describe('It changes many files while other streams of work do.'),
  needs: z
    .enum(['nothing', 'one-owner', 'own-branch'])
    .describe(
      '"one-owner" if it would go wrong without one long-lived owner. "own-branch" if the ' +
        'engineer needs its result as a branch of its own, which brings one owner too.',
    ),
  isLasting: z.boolean().describe('It is a lasting stream rather than one-off work.'),
  expectsQuestions: z.boolean().describe('It will need several rounds of questions.'),
  sharedTokens: tokens.describe('What each leaf must read first that the others must read too.'),
  ownTokens: tokens.describe("What one leaf's own reading, edits and command output come to."),
  turns: z
    .number()
    .min(1)
    .max(1000)
    .describe('Model replies in one leaf, after that shared reading.'),
});
export type Stream = z.infer<typeof streamSchema>;

export const staffingSchema = z.object({
  by: z.enum(['station', 'sub-agents']),
  reason: z.string(),
  hasOwnBranch: z.boolean(),
  forecast: z
    .object({ stationUsd: z.number(), subAgentsUsd: z.number() })
    .nullable()
    .describe('Only the part of the cost in which the two differ.'),
});
/** Who executes a chain of leaves, and why. */
export type Staffing = z.infer<typeof staffingSchema>;
