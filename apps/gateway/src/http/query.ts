import * as z from 'zod';

export const whole = z.coerce.number({ error: 'Give a whole number' }).int().min(0);

export const pageFields = {
  cursor: whole.optional().describe('The `next` of the page before.'),
  limit: whole.min(1).max(200).default(50),
};
