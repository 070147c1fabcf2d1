import { z } from 'zod';

export const limitsSchema = z.strictObject({
  repositoryMb: z.number().positive().max(1_000_000).default(2048),
  requestsPerSecond: z.int().min(1).max(1_000_000).default(2000),
});
