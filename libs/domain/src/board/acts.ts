// What the board finds, and what it can ask of a run. Each act can be undone, and has its reason.
import * as z from 'zod';
import { formSchema } from '../answers';

const choicesSchema = formSchema.pick({ options: true, recommended: true, reason: true });
export type Choices = z.infer<typeof choicesSchema>;

const act = z.object({ runId: z.string(), reason: z.string() });
export const actSchema = z.discriminatedUnion('act', [
  act.extend({ act: z.literal('lend'), concurrency: z.int() }),
  act.extend({ act: z.literal('take-back') }),
  act.extend({
    act: z.enum(['hold', 'release']),
    behind: z.string(),
    nodeIds: z.array(z.string()),
  }),
  act.extend({ act: z.literal('escalate'), finding: z.string(), choices: choicesSchema }),
  act.extend({ act: z.literal('close'), finding: z.string() }),
]);
export type Act = z.infer<typeof actSchema>;

export const boardFindingSchema = z.object({
  runId: z.string(),
  kind: z.enum(['starved', 'unranked', 'collision']),
  message: z.string(),
});
export type BoardFinding = z.infer<typeof boardFindingSchema>;

/** What one rule makes of the board. A finding with `ask` is one that only a person can act on. */
export interface Assessment {
  findings: (BoardFinding & { ask?: { finding: string; choices: Choices } })[];
  acts: Act[];
}

export type BoardCommand =
  | { type: 'prioritise'; priority: string | null }
  | { type: 'rerank' }
  | { type: 'lift-holds' }
  | { type: 'board'; acts: Act[] };

/** Names that stay the same from beat to beat, so that each is escalated once. */
export const FINDING = {
  starved: 'starved',
  unranked: (priority: string | null): string => `unranked:${priority ?? ''}`,
  collision: (runId: string): string => `collision:${runId}`,
  hold: (runId: string): string => `hold:${runId}`,
};

/** The options of the board's escalations. Code carries out each. */
export const OPTION = {
  carryOn: 'carry on',
  pause: 'pause',
  serve: (priority: string): string => `serve ${priority}`,
  allow: (concurrency: number): string => `allow ${concurrency}`,
};
