// Why a step that is open gets nowhere. That can end without an event, so it travels beside the log.
import * as z from 'zod';
import type { Step } from '../step/step';
import type { QueueKey, StoredAttestation } from './attestation';
import { coverageOf } from './coverage';

export const waitSchema = z.object({
  stepId: z.string(),
  cause: z.enum(['no-worker', 'rate-limit']),
  reason: z.string(),
});
export type Wait = z.infer<typeof waitSchema>;

/** An open step that nobody holds, or whose holder has said why it waits. */
export interface WaitingStep extends QueueKey {
  runId: string;
  stepId: string;
  holderSaid: string | null;
}

/** A want of attested workers that the run's log does not have yet. */
export function isNews({ cause, reason }: Wait, step: Step): boolean {
  return cause === 'no-worker' && reason !== step.strandedBecause;
}

/** Waiting in line for an attested worker is the normal course, and is left out. */
export function waitsOf(steps: WaitingStep[], fleet: StoredAttestation[]): Wait[] {
  return steps.flatMap(({ stepId, holderSaid, ...queue }): Wait[] => {
    if (holderSaid !== null) return [{ stepId, cause: 'rate-limit', reason: holderSaid }];
    const { reason } = coverageOf(queue, fleet);
    return reason === null ? [] : [{ stepId, cause: 'no-worker', reason }];
  });
}
