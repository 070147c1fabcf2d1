import { OnWorkerEvent, WorkerHost } from '@nestjs/bullmq';
import { log } from '../log';
import { warnOfQueue } from './trouble';

/** A processor that reports its queue's trouble, and carries on. */
export abstract class Consumer extends WorkerHost {
  @OnWorkerEvent('error')
  onError(err: Error): void {
    warnOfQueue(err, this.worker.name);
  }

  @OnWorkerEvent('failed')
  onFailed(_job: unknown, err: Error): void {
    log.warn({ err, queue: this.worker.name }, 'A job failed. The sweep will send it again.');
  }
}
