import { type Job, Worker } from 'bullmq';
import { log } from '../log';
import { within } from '../within';
import { QUEUE_ANSWER_MS } from './backend';

/**
 * Closes even if its queue is down, which BullMQ's own worker would wait out. Its jobs still end
 * first. The queue need not hear of that, since PostgreSQL has their outcomes.
 */
export class LeavingWorker extends Worker {
  private readonly inHand = new Set<Promise<unknown>>();

  override async close(force?: boolean): Promise<void> {
    const finished = Promise.allSettled(this.inHand);
    const closed = Promise.all([super.close(force), finished]);
    await Promise.race([closed, finished]);
    await within(QUEUE_ANSWER_MS, closed).catch((err: unknown) =>
      log.warn({ err, queue: this.name }, 'Left a queue that does not answer.'),
    );
  }

  protected override callProcessJob(
    job: Job,
    token: string,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const work = super.callProcessJob(job, token, signal);
    this.inHand.add(work);
    return work.finally(() => this.inHand.delete(work));
  }
}
