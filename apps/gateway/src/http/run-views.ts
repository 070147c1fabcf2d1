import { type RunView, viewRun } from '@echelon/domain';
import { Ledger, Steps, Waits } from '@echelon/store';
import { OutageWatch } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { RunCache } from '../coordinator/run-cache';

@Injectable()
export class RunViews {
  constructor(
    private readonly cache: RunCache,
    private readonly ledger: Ledger,
    private readonly steps: Steps,
    private readonly waits: Waits,
    private readonly outages: OutageWatch,
  ) {}

  async of(runId: string): Promise<RunView> {
    // In this order, so that the spend is never older than the state beside it.
    const run = await this.cache.load(runId);
    const isPlanning = [...run.steps.values()].some(
      ({ kind }) => kind === 'plan' || kind === 'replan',
    );
    const [drafts, waits, totals] = await Promise.all([
      isPlanning ? this.steps.drafts(runId) : [],
      run.steps.size > 0 ? this.waits.of(runId) : [],
      this.ledger.totals(runId),
    ]);
    return viewRun(run, { ...totals, drafts, waits, outage: this.outages.reason }, Date.now());
  }
}
