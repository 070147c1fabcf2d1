// The Socket.IO messages, and the documents of the HTTP API that are not about a run.
import * as z from 'zod';
import type { Wait } from './fleet/waits';
import type { PlanDraft } from './plan/draft';
import type { RunEvent } from './run/events';
import type { Spend } from './view/run-view';

export const subscriptionSchema = z.object({ runId: z.string(), after: z.int().min(0).default(0) });

export interface ClientMessages {
  subscribe: (subscription: z.input<typeof subscriptionSchema>) => void;
}

export interface ServerMessages {
  /** In order, with no gap or repeat. */
  events: (events: RunEvent[], runId: string) => void;
  spend: (spend: Spend, runId: string) => void;
  /** All of them, each time that one changes. */
  drafts: (drafts: PlanDraft[], runId: string) => void;
  /** All of them, on subscribing and each time that they change. */
  waits: (waits: Wait[], runId: string) => void;
  /** Some transcript of the run may have grown. A few times a second at most. */
  turns: (runId: string) => void;
  /** The cause and the fix, when the database goes away. Null when it is back. */
  outage: (reason: string | null) => void;
  problem: (problem: Problem) => void;
}

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string().describe('The cause and the fix.'),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
export type Problem = z.infer<typeof problemSchema>;

export const signInCodeSchema = z.object({
  code: z.string().describe('For a link such as /#code=CODE.'),
  origin: z.string().describe('What the link starts with: the public URL, if there is one.'),
  expiresAt: z.string(),
});
export type SignInCode = z.infer<typeof signInCodeSchema>;
