// Which queues have an attested worker, and what follows for runs where one has none.
import * as z from 'zod';
import type { Ladder } from '../config/config';
import { isOptional, SERVICES, type Step } from '../step/step';
import { unique } from '../text';
import {
  attestedQueues,
  type Defect,
  defectsOn,
  isCurrent,
  isSameQueue,
  type QueueKey,
  queueKeysOf,
  RENEWAL_MS,
  type StoredAttestation,
} from './attestation';

/** Long enough for every worker to have asked the API again. */
const RECHECKED_MS = RENEWAL_MS * 1.5;

export const coverageSchema = z.object({
  service: z.enum(SERVICES),
  tier: z.string().nullable().describe('Null for the steps that use no model.'),
  state: z
    .enum(['attested', 'unfit', 'absent'])
    .describe('Some worker is attested for it; each that serves it is unfit; or none serves it.'),
  reason: z.string().nullable().describe('Why no worker is attested, and the fix.'),
});
export type Coverage = z.infer<typeof coverageSchema>;

export function coverageOf(queue: QueueKey, fleet: StoredAttestation[]): Coverage {
  const { service, tier } = queue;
  const defects = defectsOfWorkers(queue, fleet);
  if (defects.some(({ length }) => length === 0)) {
    return { service, tier, state: 'attested', reason: null };
  }

  const lead = `No ${service} is attested${tier === null ? '' : ` for tier "${tier}"`}.`;
  if (defects.length > 0) {
    const reason = [lead, ...messagesOf(defects.flat())].join(' ');
    return { service, tier, state: 'unfit', reason };
  }
  const lapsed = fleet.find((worker) => serves(worker, queue));
  const cause = lapsed
    ? `${lapsed.id} has stopped renewing its attestation. Restart it, or start another`
    : 'None is running. Start one';
  const command = `echelon serve --only ${service}${tier === null ? '' : ` --tiers ${tier}`}`;
  return { service, tier, state: 'absent', reason: `${lead} ${cause} with \`${command}\`.` };
}

/**
 * Why no run could get anywhere: a service whose workers are fit for nothing, or an unfit tier that
 * every run starts on. A queue with no worker at all may be about to get one, so its steps can wait.
 */
export function obstaclesTo(ladder: Ladder, fleet: StoredAttestation[]): string[] {
  const disabled = SERVICES.flatMap((service) => {
    const workers = fleet.filter((worker) => worker.service === service && isCurrent(worker));
    const isAnyFit = workers
      .flatMap(attestedQueues)
      .some(({ tier }) => tier !== null || service === 'gateway');
    return isAnyFit ? [] : queueKeysOf(service, ladder.tiers);
  });
  const first = [ladder.roles.refine, ladder.roles.planRoot].map((tier): QueueKey => ({
    service: 'planner',
    tier,
  }));
  return messagesOf(
    [...disabled, ...first]
      .filter((queue) => coverageOf(queue, fleet).state === 'unfit')
      .flatMap((queue) => defectsOfWorkers(queue, fleet).flat()),
  );
}

/**
 * Whether a step that only unfit workers could take ends as halted. The run then goes on without an
 * optional one. It pauses if every key is rejected, as it would have had a model call found that out.
 */
export function stopsWaiting(
  { kind, openedAt }: Pick<Step, 'kind' | 'openedAt'>,
  queue: QueueKey,
  fleet: StoredAttestation[],
  now: number,
): boolean {
  if (coverageOf(queue, fleet).state !== 'unfit') return false;
  if (isOptional(kind)) return true;
  // A person who has just put the key right, and resumed, must not be told of the old verdict.
  return (
    now - openedAt > RECHECKED_MS &&
    defectsOfWorkers(queue, fleet).every((own) => own.some(({ check }) => check === 'access'))
  );
}

/** For each worker that serves the queue and is current, what keeps it from there. */
function defectsOfWorkers(queue: QueueKey, fleet: StoredAttestation[]): Defect[][] {
  return fleet
    .filter((worker) => isCurrent(worker) && serves(worker, queue))
    .map(({ defects }) => defectsOn(queue, defects));
}

function serves({ service, tiers }: StoredAttestation, queue: QueueKey): boolean {
  return queueKeysOf(service, tiers).some((own) => isSameQueue(own, queue));
}

export function messagesOf(defects: Defect[]): string[] {
  return unique(defects.map(({ message }) => message));
}
