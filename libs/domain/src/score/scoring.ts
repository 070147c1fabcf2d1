// Every weight, value and penalty. A run keeps those that were in force when it was submitted.
import * as z from 'zod';

const weight = (value: number): z.ZodDefault<z.ZodNumber> => z.number().default(value);
const share = (value: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(1).default(value);

export const scoringSchema = z.strictObject({
  weights: z
    .strictObject({
      pocJudgment: weight(0.25),
      planSolidity: weight(0.25),
      estimateAccuracy: weight(0.15),
      tierFit: weight(0.15),
      humanPoll: weight(0.2),
    })
    .prefault({}),
  pocJudgment: z
    .strictObject({
      changed: share(1),
      confirmed: share(0.9),
      noBearing: share(0.4),
      unprobedHeld: share(0.75),
      unprobedBroke: share(0),
      unprobedBrokeWeight: z.number().positive().default(3),
    })
    .prefault({}),
  planSolidity: z
    .strictObject({
      invalidation: share(0.1),
      retry: share(0.08),
      gateFailure: share(0.05),
      replanRequest: share(0.04),
      leavesPerUnit: z.number().positive().default(4),
    })
    .prefault({}),
});

export type Scoring = z.infer<typeof scoringSchema>;
export type Scorer = keyof Scoring['weights'];
export type Penalty = Exclude<keyof Scoring['planSolidity'], 'leavesPerUnit'>;
