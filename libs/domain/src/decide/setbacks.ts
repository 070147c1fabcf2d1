// Trouble that is not the work's fault, and so costs no attempt.
import { MAX_RETRY_AFTER_MS } from '../fleet/model-limit';
import { plainForm } from '../goal/refinement';
import {
  type Delay,
  isOptional,
  type OptionalKind,
  type Outcome,
  type Setback,
  type Step,
  type StepKind,
} from '../step/step';
import { takeOverBudget } from './budget';
import type { Decision } from './decision';
import { stick } from './stuck';

/** Delays in a row before giving up. Twenty of them come to about a quarter of an hour. */
const PATIENCE = { unavailable: 20, hindered: 20, errored: 3, crowded: Infinity };
const MAX_BACKOFF_MS = 60_000;
const CROWDED = {
  reason: "Other calls have reserved what is left of the run's budget.",
  retryAfterMs: 2000,
  progressed: true,
};

/** How long to put a step off after this outcome, or null if the outcome ends the step. */
export function delayFor(step: Step, outcome: Outcome, now: number): Delay | null {
  if (isOptional(step.kind)) return null;
  if (!isPassing(outcome)) return null;
  const { type: cause } = outcome;
  const { reason, progressed, retryAfterMs } =
    cause === 'crowded' ? CROWDED : { progressed: false, retryAfterMs: null, ...outcome };

  const count = step.delay?.cause === cause && !progressed ? step.delay.count + 1 : 1;
  const waitMs =
    retryAfterMs === null
      ? Math.min(1000 * 2 ** (count - 1), MAX_BACKOFF_MS)
      : Math.min(Math.max(retryAfterMs, 250 * count), MAX_RETRY_AFTER_MS);

  return count > PATIENCE[cause] ? null : { cause, reason, count, until: now + Math.ceil(waitMs) };
}

function isPassing(outcome: Outcome): outcome is Setback & { type: keyof typeof PATIENCE } {
  return outcome.type in PATIENCE;
}

/** For a step that has ended without a result. */
export function takeSetback(decision: Decision, step: Step, setback: Setback): void {
  if (setback.type === 'stopped') return undefined;
  if (isOptional(step.kind)) return giveUp(decision, step, setback.type);
  switch (setback.type) {
    case 'crowded':
      return undefined;
    case 'over-budget':
      return takeOverBudget(decision, setback);
    case 'halted':
    case 'hindered':
    case 'unavailable':
      return halt(decision, setback);
    case 'errored':
    case 'failed':
      return giveUp(decision, step, setback.reason);
  }
}

/** Pauses the run once, however many steps meet the same trouble. */
function halt(
  decision: Decision,
  { type, reason }: Setback & { type: 'halted' | 'hindered' | 'unavailable' },
): void {
  if (decision.run.pause) return;
  const trouble =
    type === 'unavailable' ? `The provider has long been unavailable. ${reason}` : reason;
  const message = `${trouble} All work is kept: resume the run once that is put right.`;
  decision.emit({ type: 'run.paused', cause: 'provider', message });
}

/** Some steps only inform, so the run goes on without them. The others need a person. */
export function giveUp(decision: Decision, { kind, nodeId, risk = 0 }: Step, reason: string): void {
  switch (kind) {
    case 'form': {
      const forms = decision.run.refinement.questions.map(plainForm);
      return decision.emit({ type: 'questions.rendered', forms });
    }
    case 'preview':
      return decision.emit({ type: 'node.previewed', nodeId, preview: null });
    case 'probe':
      return decision.emit({ type: 'node.probed', nodeId, risk, finding: null });
    case 'decide': {
      const unmet = [`It could not be assessed. ${reason}`];
      return decision.emit({ type: 'question.escalated', nodeId, assessment: null, unmet });
    }
    case 'score':
      return decision.emit({ type: 'run.scored', tierFit: null });
    default:
      // An optional step needs an empty result above, or it would be opened again without end.
      kind satisfies Exclude<StepKind, OptionalKind>;
      return stick(decision, nodeId, `Its ${kind} step failed. ${reason}`);
  }
}
