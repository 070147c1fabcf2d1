import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '@echelon/workspace/waiting';
import { type Job, Worker } from 'bullmq';
import { log } from '../log';
import { QUEUE_ANSWER_MS } from './backend';

const RETRY_MS = 500;

/**
 * Closes even if its queue is down, which BullMQ's own worker would wait out. Its jobs still end
 * first. The queue need not hear of that, since PostgreSQL has their outcomes.
 */
export class LeavingWorker extends Worker {
  private readonly inHand = new Set<Promise<unknown>>();

  // After a refused connection BullMQ would rest for 15 s, and after any other fault not at all.
  constructor(...args: ConstructorParameters<typeof Worker<unknown, unknown>>) {
    super(...args);
    this.opts.runRetryDelay = RETRY_MS;
  }

  protected override moveToActive(token: string, name?: string): Promise<Job> {
    return super.moveToActive(token, name).catch(async (error: unknown) => {
      await sleep(RETRY_MS);
      throw error;
    });
  }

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
