import type { DueDelivery, Job } from '@echelon/store';
import { within } from '@echelon/workspace/waiting';
import { InjectQueue } from '@nestjs/bullmq';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type JobsOptions, Queue } from 'bullmq';
import { LRUCache } from 'lru-cache';
import { QUEUE_ANSWER_MS, QueueBackend } from './backend';
import { OUTCOMES, queueName, webhookQueue } from './names';
import { warnOfQueue } from './trouble';

const FORGET: JobsOptions = { removeOnComplete: true, removeOnFail: true };

/**
 * Sends jobs. PostgreSQL already knows all that they say, and the sweep sends lost ones again, so
 * no caller waits for a queue or fails with it.
 */
@Injectable()
export class Queues implements OnApplicationShutdown {
  /** Step queues are opened as they are needed: their names come from each run's tiers. */
  private readonly queues = new Map<string, Queue>();
  private readonly places = new LRUCache<string, number>({ max: 20_000 });
  /** This process's own gateway, if it has one. An outcome reaches it with no job. */
  ownGateway: ((runId: string) => void) | null = null;

  constructor(
    private readonly backend: QueueBackend,
    @InjectQueue(OUTCOMES) outcomes: Queue,
  ) {
    this.keep(outcomes);
  }

  enqueue(jobs: Job[]): void {
    for (const { id, priority, isMoved } of jobs) if (!isMoved) this.places.set(id, priority);
    for (const [queue, own] of Map.groupBy(jobs, queueOf)) {
      for (const job of own.filter(({ isMoved }) => isMoved)) {
        this.move(job).catch((err: unknown) => warnOfQueue(err, queue));
      }
      // Together, or a free worker could take a later one before the first had arrived.
      this.send(
        queue,
        own
          .filter(({ isMoved }) => !isMoved)
          .map(({ id: jobId, stepId, dueAt, priority }) => [
            { stepId },
            { jobId, delay: delayUntil(dueAt), priority },
          ]),
      );
    }
  }

  /** Gives a job that has been sent its new place. One that has gone needs none. */
  async move({ id, service, tier, priority }: Job): Promise<void> {
    const queue = this.queue(queueName(service, tier));
    const change = async (): Promise<void> => {
      const sent = await queue.getJob(id);
      // A change sends it to the back of its equals, so one that is in its place is left there.
      if (!sent || sent.priority === priority) return;
      await sent.changePriority({ priority }).catch(async (error: unknown) => {
        if (await queue.getJob(id)) throw error;
      });
    };
    await within(QUEUE_ANSWER_MS, change());
    this.places.set(id, priority);
  }

  /** Tells a gateway that a run has an outcome to apply, or will need a look at `dueAt`. */
  announce(runId: string, dueAt: number | null = null): void {
    if (dueAt === null && this.ownGateway) this.ownGateway(runId);
    else this.send(OUTCOMES, [[{ runId }, { delay: delayUntil(dueAt) }]]);
  }

  /** The id is the same for as long as the due time is, so the sweep piles up no copies. */
  enqueueWebhooks(deliveries: DueDelivery[]): void {
    for (const [name, own] of Map.groupBy(deliveries, ({ endpoint }) => endpoint)) {
      this.send(
        webhookQueue(name),
        own.map(({ number, dueAt, inMs }) => [
          { number },
          { jobId: `webhook-${number}-${dueAt.getTime()}`, delay: inMs },
        ]),
      );
    }
  }

  /** The ids of the jobs that wait in the queues of these. One list costs less than asking after each. */
  async waitingAmong(jobs: Job[]): Promise<Set<string>> {
    const lists = [...new Set(jobs.map(queueOf))].map((name) =>
      // In the order in which a job goes through them, so that it cannot slip between two.
      this.queue(name).getRanges(['delayed', 'prioritized', 'waiting'], 0, -1),
    );
    return new Set((await within(QUEUE_ANSWER_MS, Promise.all(lists))).flat());
  }

  /** Whether this is the place that this process last gave it. */
  hasPlaced({ id, priority }: Job): boolean {
    return this.places.get(id) === priority;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.close()));
  }

  private send(name: string, jobs: [data: object, options: JobsOptions][]): void {
    if (jobs.length === 0) return;
    this.queue(name)
      .addBulk(jobs.map(([data, options]) => ({ name, data, opts: { ...FORGET, ...options } })))
      .catch((err: unknown) => warnOfQueue(err, name));
  }

  private queue(name: string): Queue {
    const { backendFactory, ...options } = this.backend.options;
    // Nest types the factory's backend as `any`. Only what both backends have is used here.
    const open = (): Queue =>
      backendFactory
        ? (new Queue(name, options, backendFactory) as Queue)
        : new Queue(name, options);
    return this.queues.get(name) ?? this.keep(open());
  }

  private keep(queue: Queue): Queue {
    queue.on('error', (err) => warnOfQueue(err, queue.name));
    this.queues.set(queue.name, queue);
    return queue;
  }
}

function queueOf({ service, tier }: Job): string {
  return queueName(service, tier);
}

function delayUntil(dueAt: number | null): number {
  return dueAt === null ? 0 : Math.max(0, dueAt - Date.now());
}
