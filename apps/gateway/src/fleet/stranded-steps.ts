import { coverageOf, stopsWaiting } from '@echelon/domain';
import { Waits, Workers } from '@echelon/store';
import { repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { RunCache } from '../coordinator/run-cache';

const LOOK_MS = 1000;

/** Ends the steps that should not wait for an unfit worker. The sweep applies their outcomes. */
@Injectable()
export class StrandedSteps implements OnModuleInit, OnModuleDestroy {
  private stop?: () => Promise<void>;

  constructor(
    private readonly workers: Workers,
    private readonly waits: Waits,
    private readonly cache: RunCache,
  ) {}

  onModuleInit(): void {
    this.stop = repeat('look for stranded steps', LOOK_MS, () => this.look());
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  private async look(): Promise<void> {
    const fleet = await this.workers.attestations();
    if (fleet.every(({ defects }) => defects.length === 0)) return;

    const waiting = await this.waits.steps(null);
    for (const runId of new Set(waiting.map((step) => step.runId))) {
      const run = await this.cache.load(runId);
      for (const { stepId, service, tier } of waiting.filter((step) => step.runId === runId)) {
        const step = run.steps.get(stepId);
        const { reason } = coverageOf({ service, tier }, fleet);
        if (step && reason && stopsWaiting(step, { service, tier }, fleet, Date.now())) {
          await this.waits.halt(stepId, reason);
        }
      }
    }
  }
}
