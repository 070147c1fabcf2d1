import * as z from 'zod';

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
