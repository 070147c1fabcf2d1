import { Consumer, OUTCOMES, Queues } from '@echelon/worker';
import { Processor } from '@nestjs/bullmq';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import type { Job } from 'bullmq';
import { Coordinator } from './coordinator';

@Processor(OUTCOMES, { concurrency: 32 })
export class OutcomesProcessor extends Consumer implements OnModuleInit, OnModuleDestroy {
  constructor(
    private readonly coordinator: Coordinator,
    private readonly queues: Queues,
  ) {
    super();
  }

  onModuleInit(): void {
    this.queues.ownGateway = (runId) =>
      void this.coordinator.applyOutcomes(runId).catch((err: Error) => this.onFailed(null, err));
  }

  /** What a drain reports goes on the queue, for a gateway that is staying. */
  onModuleDestroy(): void {
    this.queues.ownGateway = null;
  }

  process(job: Job<{ runId: string }>): Promise<void> {
    return this.coordinator.applyOutcomes(job.data.runId);
  }
}
