import { z } from 'zod';

export const workersSchema = z.strictObject({
  /** With less than this on the data folder's disk, a worker takes no steps. */
  minFreeDiskMb: z.int().min(0).default(256),
});
