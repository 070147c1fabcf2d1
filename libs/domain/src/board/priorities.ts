import { z } from 'zod';
import { verbatim } from '../text-schemas';

export const prioritySchema = z.strictObject({
  id: z
    .string()
    .regex(/^\w[\w.-]{0,59}$/, 'Use up to 60 letters, digits, dashes, dots or underscores'),
  description: verbatim(2000),
  criteria: z
    .union([z.array(verbatim(1000)).max(20), verbatim(4000)])
    .optional()
    .describe('What must be true for it to be met.'),
});
export type Priority = z.infer<typeof prioritySchema>;
