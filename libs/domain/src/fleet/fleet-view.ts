// The fleet as clients see it. The schemas are the API's description, and the source of these types.
import * as z from 'zod';
import { SERVICES } from '../step/step';
import { unique } from '../text';
import {
  attestedQueues,
  defectsOn,
  isCurrent,
  isSameQueue,
  type QueueKey,
  queueKeysOf,
  type StoredAttestation,
} from './attestation';
import { coverageOf, coverageSchema, messagesOf } from './coverage';
import { inForce, type ModelLimit } from './model-limit';

const LAPSED = 'It has stopped renewing its attestation. Check that it is running, or restart it.';

const slotsSchema = z.object({
  slots: z.int().describe('Steps that can be held at once. Only attested workers count.'),
  busy: z.int().describe('Steps that are held now.'),
});

const workerSchema = z.object({
  id: z.string(),
  service: z.enum(SERVICES),
  tiers: z.array(z.string()).describe('The tiers that it was started for.'),
  attested: z.boolean().describe('It may take steps of at least one of its tiers.'),
  problems: z.array(z.string()).describe('Each with its cause and its fix.'),
  toolchains: z.array(z.string()),
  queues: z.array(slotsSchema.extend({ tier: coverageSchema.shape.tier, attested: z.boolean() })),
});

export const fleetViewSchema = z.object({
  workers: z.array(workerSchema),
  queues: z.array(coverageSchema.extend(slotsSchema.shape)).describe('Each service and tier.'),
  limitedModels: z.array(
    z.object({
      model: z.string(),
      permits: z.int().describe('The calls that the whole fleet may make at once.'),
      inFlight: z.int(),
      blockedUntil: z.string().nullable().describe('The end of its retry-after, until then.'),
    }),
  ),
});
export type FleetView = z.infer<typeof fleetViewSchema>;

export type Capacity = QueueKey & z.infer<typeof slotsSchema>;

/** How many steps of one queue a worker holds. */
export interface Holding extends QueueKey {
  workerId: string;
  steps: number;
}

export interface LimitedModel {
  model: string;
  limit: ModelLimit;
  inFlight: number;
}

export interface Fleet {
  workers: StoredAttestation[];
  holdings: Holding[];
}

/** For each queue of these tiers, and of any other that a worker serves. */
export function capacityOf({ workers, holdings }: Fleet, tiers: string[] = []): Capacity[] {
  const all = unique([...tiers, ...workers.flatMap((worker) => worker.tiers)]);
  return SERVICES.flatMap((service) => queueKeysOf(service, all)).map((queue) => ({
    ...queue,
    slots: workers.reduce((sum, worker) => sum + slotsOf(worker, queue), 0),
    busy: heldOn(queue, holdings),
  }));
}

export function viewFleet(
  fleet: Fleet,
  tiers: string[],
  { models, now }: { models: LimitedModel[]; now: number },
): FleetView {
  return {
    // The gateway attests for the deliveries that it makes, but it is no worker.
    workers: fleet.workers
      .filter(({ service }) => service !== 'gateway')
      .map((worker) => viewWorker(worker, fleet.holdings)),
    queues: capacityOf(fleet, tiers).map((queue) => ({
      ...coverageOf(queue, fleet.workers),
      ...queue,
    })),
    limitedModels: models
      .filter(({ limit }) => inForce(limit, now))
      .map(({ model, inFlight, limit: { permits, blockedUntil } }) => ({
        ...{ model, permits, inFlight },
        blockedUntil: blockedUntil > now ? new Date(blockedUntil).toISOString() : null,
      })),
  };
}

function viewWorker(worker: StoredAttestation, holdings: Holding[]): FleetView['workers'][number] {
  const { id, service, tiers, toolchains, defects } = worker;
  const own = holdings.filter(({ workerId }) => workerId === id);
  const keys = queueKeysOf(service, tiers);
  const queues = keys.map((queue) => {
    const slots = slotsOf(worker, queue);
    return { tier: queue.tier, attested: slots > 0, slots, busy: heldOn(queue, own) };
  });
  const attested = queues.some((queue) => queue.attested && queue.tier !== null);
  const problems = isCurrent(worker)
    ? messagesOf(keys.flatMap((queue) => defectsOn(queue, defects)))
    : [LAPSED];
  return { id, service, tiers, attested, problems, toolchains, queues };
}

function slotsOf(worker: StoredAttestation, queue: QueueKey): number {
  const isAttested = attestedQueues(worker).some((own) => isSameQueue(own, queue));
  return isAttested && isCurrent(worker) ? worker.slots : 0;
}

function heldOn(queue: QueueKey, holdings: Holding[]): number {
  return holdings.reduce((sum, held) => sum + (isSameQueue(held, queue) ? held.steps : 0), 0);
}
