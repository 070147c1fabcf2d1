import { type QueueKey, reasonForTaking } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { type Claim, Notifications, offersTo, Steps } from '@echelon/store';
import { within } from '@echelon/workspace/waiting';
import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { type Job, WaitingError } from 'bullmq';
import { Fitness } from '../fitness';
import { log } from '../log';
import { QUEUE_ANSWER_MS } from '../queues/backend';
import { Consumer } from '../queues/consumer';
import { Affinity } from './affinity';
import type { StepHandler } from './handler';
import { StepRunner } from './runner';

/** What the intakes of a process share. */
@Injectable()
export class IntakeParts {
  constructor(
    readonly settings: Settings,
    readonly fitness: Fitness,
    readonly affinity: Affinity,
    readonly runner: StepRunner,
    readonly steps: Steps,
    readonly notifications: Notifications,
  ) {}
}

/**
 * Lets one queue's steps into this process: from its jobs, and from other workers' offers. It takes
 * jobs only while the process is fit for the queue, so it never swallows one that another could do.
 */
export class Intake extends Consumer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly workerId: string;
  private jobs = 0;
  /** Steps that came without a job. BullMQ does not count them against the slots. */
  private readonly offered = new Set<Promise<void>>();

  constructor(
    private readonly queue: QueueKey,
    private readonly handlers: StepHandler[],
    private readonly parts: IntakeParts,
  ) {
    super();
    this.workerId = parts.fitness.idOf(queue.service);
  }

  onApplicationBootstrap(): void {
    const { fitness, notifications } = this.parts;
    fitness.watch(() => this.adjust());
    notifications.on('offers', offersTo(this.workerId, this.queue.tier), () => this.takeOffer());
    this.adjust();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.offered);
  }

  // A job can arrive twice. The claim settles who does the work.
  async process(job: Job<{ stepId: string }>, token?: string): Promise<void> {
    const { steps, affinity, fitness } = this.parts;
    // A request for a job may have been under way when the intake closed.
    if (!this.isOpen()) return this.handBack(job, token);
    this.jobs += 1;
    this.adjust();
    try {
      const claim = await steps.claim(job.data.stepId, this.workerId);
      if (claim === 'unattested') {
        // It has expired, as it does while a laptop sleeps.
        await fitness.renew();
        return await this.handBack(job, token);
      }
      if (claim && (await affinity.keeps(this.queue, claim))) await this.run(claim);
    } finally {
      this.jobs -= 1;
      this.adjust();
    }
  }

  private takeOffer(): void {
    if (!this.isOpen() || !this.hasFreeSlot()) return;
    const work: Promise<void> = this.parts.steps
      .acceptOffer(this.workerId, this.queue.tier)
      .then((claim) => (claim ? this.run(claim) : undefined))
      .catch((err: unknown) => log.warn({ err }, 'A step failed. The sweep will send it again.'))
      .finally(() => {
        this.offered.delete(work);
        this.adjust();
      });
    this.offered.add(work);
    this.adjust();
  }

  private run(claim: Claim): Promise<void> {
    const { fitness, runner } = this.parts;
    const reason = reasonForTaking(fitness.warmth, claim.task, claim.hasPeers);
    fitness.warmTo(claim.task);
    return runner.run(claim, this.handlers, reason);
  }

  private async handBack(job: Job, token: string | undefined): Promise<never> {
    this.adjust();
    await within(QUEUE_ANSWER_MS, job.moveToWait(token));
    throw new WaitingError();
  }

  private hasFreeSlot(): boolean {
    return this.jobs + this.offered.size < this.parts.settings.concurrency;
  }

  private isOpen(): boolean {
    const { fitness, runner } = this.parts;
    const hasRoom = this.offered.size === 0 || this.hasFreeSlot();
    return hasRoom && !runner.isDraining && fitness.isFitFor(this.queue);
  }

  /** Both calls concern this process alone, and do nothing where there is nothing to change. */
  private adjust(): void {
    void (this.isOpen() ? this.worker.resume() : this.worker.pause(true));
  }
}
