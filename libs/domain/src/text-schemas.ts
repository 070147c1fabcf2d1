import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';

/** A model's text. */
export const text = (maxLength: number): z.ZodString => z.string().trim().min(1).max(maxLength);

export const absolutePath = z.string().startsWith('/', 'Give an absolute path');

/** No argument, variable or database text can hold that character. */
export const withoutNul = (schema: z.ZodString): z.ZodString =>
  schema.refine((value) => !value.includes('\0'), 'Remove the NUL character');

/** A person's text, which is kept exactly as it was written. */
export const verbatim = (maxLength: number): z.ZodString =>
  withoutNul(
    z
      .string()
      .max(maxLength, `It is over ${maxLength} characters. Shorten it`)
      .regex(/\S/, 'It is empty. Write something'),
  );

/** One line for each problem, led by the field that has it. */
export function problemsOf({ issues }: z.ZodError): string[] {
  return issues.map((issue) => {
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    return `${toDotPath(issue.path) || 'the top level'}: ${message}`;
  });
}
