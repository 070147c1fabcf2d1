// Who gets a worker when they are short. A queue hands out the lowest number first, and equal
// numbers in order of arrival.
import { PLAIN } from '../config/config';
import type { Run } from '../run/state';
import { type Service, serviceOf, type Step } from '../step/step';
import { MAX_PRIORITIES } from './priorities';

/** Every rank's numbers together stay below BullMQ's limit of 2^21. */
const NUMBERS_IN_A_RANK = 2 ** 14;

/** `share` is how many of the run's steps are ahead in the same queue, with a worker or not. */
export function jobPriority(rank: number | null, share: number): number {
  // To BullMQ, 0 means no priority.
  return 1 + (rank ?? MAX_PRIORITIES) * NUMBERS_IN_A_RANK + Math.min(share, NUMBERS_IN_A_RANK - 1);
}

/**
 * By step id, oldest first. Every run's oldest step has the same number, whatever the run's size,
 * so neither a big run nor a stream of small ones can keep another waiting for good.
 */
export function jobPriorities(run: Run, rank: number | null): Map<string, number> {
  const shares = [...sharesOf(run.steps.values())];
  return new Map(shares.map(([stepId, share]) => [stepId, jobPriority(rank, share)]));
}

/** By step id, how many of those before it are in the same queue. */
export function sharesOf(steps: Iterable<Step>): Map<string, number> {
  const lengths = new Map<string, number>();
  const shares = new Map<string, number>();
  for (const step of steps) {
    const queue = queueOf(step);
    const share = lengths.get(queue) ?? 0;
    lengths.set(queue, share + 1);
    shares.set(step.id, share);
  }
  return shares;
}

export function queueOf({ kind, tier }: Pick<Step, 'kind' | 'tier'>): string {
  return queueName(serviceOf(kind), tier);
}

export function queueName(service: Service, tier: string | null): string {
  return `${service}.${tier ?? PLAIN}`;
}
