import * as z from 'zod';
import { daysSchema } from './config/storage';
import { runSummarySchema } from './view/run-view';

export const pruneRequestSchema = z.strictObject({
  olderThanDays: daysSchema
    .optional()
    .describe("Since a run's last event. The default is storage.retentionDays."),
  dryRun: z.boolean().default(false).describe('Deletes nothing, and says what would go.'),
});
export type PruneRequest = z.infer<typeof pruneRequestSchema>;

export const prunedSchema = z.object({
  dryRun: z.boolean(),
  runs: z.array(
    runSummarySchema.pick({ id: true, title: true, status: true, repo: true, commit: true }),
  ),
  packs: z.int().describe('Imported commits and stored changes that no kept run needs.'),
  packBytes: z.int(),
  ledgerRows: z.int(),
  repositories: z.array(z.string()).describe('Made for runs that named none, and never worked in.'),
});
export type Pruned = z.infer<typeof prunedSchema>;
