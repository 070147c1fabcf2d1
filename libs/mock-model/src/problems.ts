import { problemsOf } from '@echelon/domain';
import type * as z from 'zod';

export function listProblems(error: z.ZodError): string {
  return problemsOf(error)
    .map((problem) => `- ${problem}`)
    .join('\n');
}
