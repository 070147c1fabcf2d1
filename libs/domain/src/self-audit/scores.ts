import * as z from 'zod';
import { callSchema } from './call';

/** Only recent calls count, so that a bad spell ends even if code then answers nothing alone. */
export const AUDIT_WINDOW = { calls: 50, days: 30 };

const BASE_CONFIDENCE = 0.8;
const MAX_CONFIDENCE = 0.99;
/** Fewer graded calls than this count as this many, so that one mistake is not a record. */
const FEW = 5;

const scoreSchema = z.object({
  validated: z.int(),
  contradicted: z.int(),
  score: z.number().nullable().describe('The share that was validated. Null with none graded.'),
});
export type Tally = Omit<z.infer<typeof scoreSchema>, 'score'>;

export const selfAuditSchema = z.object({
  interference: scoreSchema.describe('Of automatic answers.'),
  recommendations: scoreSchema,
  confidence: z.number().describe('What code now needs in order to answer alone.'),
});
export type SelfAudit = z.infer<typeof selfAuditSchema>;

export const callPageSchema = z.object({
  calls: z.array(callSchema.extend({ runId: z.string(), runTitle: z.string() })),
  next: z.string().nullable(),
});
export type CallPage = z.infer<typeof callPageSchema>;

export function selfAuditOf(answers: Tally, recommendations: Tally): SelfAudit {
  const missed = answers.contradicted / Math.max(FEW, answers.validated + answers.contradicted);
  return {
    interference: scored(answers),
    recommendations: scored(recommendations),
    confidence: +Math.min(MAX_CONFIDENCE, BASE_CONFIDENCE + 0.4 * missed).toFixed(2),
  };
}

function scored({ validated, contradicted }: Tally): SelfAudit['interference'] {
  const graded = validated + contradicted;
  return { validated, contradicted, score: graded === 0 ? null : validated / graded };
}
