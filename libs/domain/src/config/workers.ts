import * as z from 'zod';

export const workersSchema = z.strictObject({
  /** With less than this on the data folder's disk, a worker takes no steps. */
  minFreeDiskMb: z.int().min(0).default(256),
  /** How long a process that is told to stop waits for its model calls in flight. */
  drainSeconds: z.int().min(0).max(3600).default(20),
});
