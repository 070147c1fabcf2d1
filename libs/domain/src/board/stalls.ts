import * as z from 'zod';
import { publicId } from '../plan/seams';
import type { Run } from '../run/state';
import { queueOf } from './order';

/** What the store knows of an open step, and its run's events do not. */
export interface StepProgress {
  stepId: string;
  isHeld: boolean;
  wasClaimed: boolean;
  /** Since it was opened or claimed, or stored a turn or a draft. */
  quietMs: number;
}

export const stallSchema = z.object({
  runId: z.string(),
  nodeId: z.string(),
  stepId: z.string(),
  kind: z.string(),
  queue: z.string(),
  state: z
    .enum(['never-claimed', 'queued-again', 'silent'])
    .describe('A silent step has a worker, which has stored nothing.'),
  minutes: z.number(),
});
export type Stall = z.infer<typeof stallSchema>;

export const STALL_WORDS: Record<Stall['state'], string> = {
  'never-claimed': 'has never been claimed',
  'queued-again': 'waits to be claimed again',
  silent: 'has a worker, but has stored nothing',
};

/** The steps that have made no progress for `stallMinutes`, the longest first. */
export function stallsOf(
  runs: readonly Run[],
  progress: readonly StepProgress[],
  stallMinutes: number,
  now: number,
): Stall[] {
  const byId = new Map(progress.map((each) => [each.stepId, each]));
  return runs
    .flatMap((run) =>
      [...run.steps.values()].flatMap((step): Stall[] => {
        const known = byId.get(step.id);
        if (!known) return [];
        // A step that is put off is not expected to move before its time.
        const minutes = Math.min(known.quietMs, now - (step.delay?.until ?? -Infinity)) / 60_000;
        if (minutes < stallMinutes) return [];
        const queued = known.wasClaimed ? 'queued-again' : 'never-claimed';
        const where = { runId: run.id, nodeId: publicId(step.nodeId), stepId: step.id };
        const state = known.isHeld ? 'silent' : queued;
        return [{ ...where, kind: step.kind, queue: queueOf(step), state, minutes }];
      }),
    )
    .sort((a, b) => b.minutes - a.minutes);
}
