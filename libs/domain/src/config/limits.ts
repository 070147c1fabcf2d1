import * as z from 'zod';

export const limitsSchema = z.strictObject({
  repositoryMb: z.number().positive().max(1_000_000).default(2048),
  requestsPerMinute: z.int().min(1).default(120_000),
  runsPerMinute: z.int().min(1).default(1000),
});
