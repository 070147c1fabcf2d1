// Trouble that is not the work's fault, and so costs no attempt.
import type { Delay, Outcome, Setback, Step } from '../step/step';
import type { Decision } from './decision';
import { stick } from './stuck';

/** Delays in a row before giving up. Twenty of them come to about a quarter of an hour. */
const PATIENCE: Record<Delay['cause'], number> = { unavailable: 20, errored: 3 };
const MAX_BACKOFF_MS = 60_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

/** How long to put a step off after this outcome, or null if the outcome ends the step. */
export function delayFor(step: Step, outcome: Outcome, now: number): Delay | null {
  if (outcome.type !== 'unavailable' && outcome.type !== 'errored') return null;
  const { type: cause, reason } = outcome;
  const { progressed, retryAfterMs } =
    outcome.type === 'unavailable' ? outcome : { progressed: false, retryAfterMs: null };

  const count = step.delay?.cause === cause && !progressed ? step.delay.count + 1 : 1;
  const waitMs =
    retryAfterMs === null
      ? Math.min(1000 * 2 ** (count - 1), MAX_BACKOFF_MS)
      : Math.min(Math.max(retryAfterMs, 250 * count), MAX_RETRY_AFTER_MS);

  // A leaf waits for its preview, so a preview gets two short waits at most.
  if (step.kind === 'preview' && (count > 2 || waitMs > 5000)) return null;
  return count > PATIENCE[cause] ? null : { cause, reason, count, until: now + Math.ceil(waitMs) };
}

/** Pauses the run once, however many steps meet the same trouble. */
export function halt(
  decision: Decision,
  step: Step,
  { type, reason }: Setback & { type: 'halted' | 'unavailable' },
): void {
  if (step.kind === 'preview') return giveUp(decision, step, reason);
  if (decision.run.pause) return undefined;
  const trouble = type === 'halted' ? reason : `The provider has long been unavailable. ${reason}`;
  const message = `${trouble} All work is kept: resume the run once that is put right.`;
  return decision.emit({ type: 'run.paused', cause: 'provider', message });
}

/** Previews and probes only inform, so the run goes on without them. Other steps need a person. */
export function giveUp(decision: Decision, step: Step, reason: string): void {
  const { kind, nodeId, risk = 0 } = step;
  if (kind === 'preview') decision.emit({ type: 'node.previewed', nodeId, preview: null });
  else if (kind === 'probe') decision.emit({ type: 'node.probed', nodeId, risk, finding: null });
  else stick(decision, nodeId, `Its ${kind} step failed. ${reason}`);
}
