import * as z from 'zod';
import { verbatim } from '../text-schemas';

export const CALL_KINDS = ['answer', 'recommendation'] as const;

const gradeSchema = z.enum(['validated', 'contradicted']);
export type Grade = z.infer<typeof gradeSchema>;

const gradingSchema = z.object({ grade: gradeSchema, reason: z.string() });
export type Grading = z.infer<typeof gradingSchema>;

/** A judgment that Echelon made for a person, or offered to one. */
export const callSchema = z.object({
  id: z.string(),
  seq: z.int().describe('The event that recorded it.'),
  at: z.string(),
  kind: z.enum(CALL_KINDS).describe('An automatic answer, or a recommendation.'),
  nodeId: z.string(),
  stake: z.enum(['node', 'goal', 'none']).describe('Whose work is built on it.'),
  question: z.string(),
  paths: z.array(z.string()).describe('Those that the question asked for.'),
  said: z.string(),
  reason: z.string(),
  isFollowed: z.boolean().describe('Work went ahead on it.'),
  hindsight: gradingSchema.nullable(),
  byPerson: gradingSchema.nullable().describe('It wins over hindsight.'),
});
export type Call = z.infer<typeof callSchema>;

export function gradeOf({ byPerson, hindsight }: Call): Grade | null {
  return (byPerson ?? hindsight)?.grade ?? null;
}

/** An automatic answer that work still rests on, and so can be overturned. */
export function isStanding({ kind, hindsight }: Call): boolean {
  return kind === 'answer' && hindsight?.grade !== 'contradicted';
}

export const gradeRequestSchema = z.strictObject({
  grade: gradeSchema,
  note: verbatim(2000).optional(),
});
export type GradeRequest = z.infer<typeof gradeRequestSchema>;

export const overturnSchema = z.strictObject({
  answer: verbatim(2000).describe('Your own answer. For paths, "allow" or "refuse".'),
});
