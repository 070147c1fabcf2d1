import { Consumer, OUTCOMES } from '@echelon/worker';
import { Processor } from '@nestjs/bullmq';
import type { Job } from 'bullmq';
import { Coordinator } from './coordinator';

@Processor(OUTCOMES, { concurrency: 32 })
export class OutcomesProcessor extends Consumer {
  constructor(private readonly coordinator: Coordinator) {
    super();
  }

  process(job: Job<{ runId: string }>): Promise<void> {
    return this.coordinator.applyOutcomes(job.data.runId);
  }
}
