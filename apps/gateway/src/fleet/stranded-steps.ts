import { isNews, stopsWaiting, waitsOf } from '@echelon/domain';
import { Waits } from '@echelon/store';
import { repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Coordinator } from '../coordinator/coordinator';
import { RunCache } from '../coordinator/run-cache';

const LOOK_MS = 1000;

/**
 * Records why no attested worker can take a step, and ends it if it should not wait for one. The sweep
 * applies the outcome.
 */
@Injectable()
export class StrandedSteps implements OnModuleInit, OnModuleDestroy {
  private stop?: () => Promise<void>;

  constructor(
    private readonly waits: Waits,
    private readonly cache: RunCache,
    private readonly coordinator: Coordinator,
  ) {}

  onModuleInit(): void {
    this.stop = repeat('look for stranded steps', LOOK_MS, () => this.look());
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  private async look(): Promise<void> {
    const { steps: all, fleet } = await this.waits.survey(null);
    const unheld = all.filter(({ holderSaid }) => holderSaid === null);

    for (const [runId, waiting] of Map.groupBy(unheld, (step) => step.runId)) {
      const { steps } = await this.cache.load(runId);
      for (const queued of waiting) {
        const step = steps.get(queued.stepId);
        const [wait] = waitsOf([queued], fleet);
        if (!step || !wait) continue;
        if (isNews(wait, step)) {
          await this.coordinator.command(runId, { type: 'strand', wait }, undefined);
        }
        if (stopsWaiting(step, queued, fleet, Date.now()))
          await this.waits.halt(step.id, wait.reason);
      }
    }
  }
}
