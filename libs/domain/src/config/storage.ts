import * as z from 'zod';

const MB = 1024 * 1024;

export const daysSchema = z.number().min(0).max(36_500);

export const storageSchema = z
  .strictObject({
    cacheMb: z.int().min(0).default(12_288),
    // Off unless it is given, since nothing brings a pruned run back.
    retentionDays: daysSchema
      .min(1, 'Give at least 1, or null to keep every run')
      .nullable()
      .default(null),
  })
  .transform(({ cacheMb, retentionDays }) => ({
    retentionDays,
    /** Installed packages are the larger part, and the slower to make again. */
    setupBytes: (cacheMb * MB * 2) / 3,
    /** For the checkouts and git objects that nothing is using. */
    idleBytes: (cacheMb * MB) / 3,
  }));
