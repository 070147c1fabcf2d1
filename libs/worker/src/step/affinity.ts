import { AFFINITY_MS, mayBeBettered, type QueueKey, warmerWorker } from '@echelon/domain';
import { type Claim, Notifications, Steps, Workers } from '@echelon/store';
import { Injectable } from '@nestjs/common';
import { Fitness } from '../fitness';
import { KeyedMutex } from '../keyed-mutex';
import { queueName } from '../queues/names';

/**
 * Offers a step that was just claimed to a warmer worker. The claimant holds it meanwhile, so an
 * offer that is never heard costs a moment and loses nothing.
 */
@Injectable()
export class Affinity {
  /** One offer at a time on each queue, so that each counts the ones before it. */
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly fitness: Fitness,
    private readonly steps: Steps,
    private readonly workers: Workers,
    private readonly notifications: Notifications,
  ) {}

  /** Whether the step is still this worker's to do. */
  async keeps(queue: QueueKey, claim: Claim): Promise<boolean> {
    if (!claim.hasPeers || !mayBeBettered(this.fitness.warmth, claim.task)) return true;

    const until = Date.now() + AFFINITY_MS;
    return this.turns.runExclusive(queueName(queue.service, queue.tier), () =>
      this.offer(this.fitness.idOf(queue.service), claim, until),
    );
  }

  private async offer(ownId: string, { lease, task }: Claim, until: number): Promise<boolean> {
    if (Date.now() >= until) return true;
    const candidates = await this.workers.candidates(lease.stepId);
    const own = candidates.find(({ id }) => id === ownId);
    const others = candidates.filter((candidate) => candidate !== own);
    const warmer = own && warmerWorker(task, { ...own, warmth: this.fitness.warmth }, others);
    if (!warmer) return true;

    const taken = this.notifications.next('taken', lease.stepId, until - Date.now());
    await this.steps.offer(lease, warmer, task.tier);
    await taken;
    return this.steps.withdrawOffer(lease);
  }
}
