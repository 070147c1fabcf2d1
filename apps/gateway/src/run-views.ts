import { type RunView, viewRun } from '@echelon/domain';
import { Ledger } from '@echelon/store';
import { Injectable } from '@nestjs/common';
import { RunCache } from './coordinator/run-cache';

@Injectable()
export class RunViews {
  constructor(
    private readonly cache: RunCache,
    private readonly ledger: Ledger,
  ) {}

  async of(runId: string): Promise<RunView> {
    // In this order, so that the spend is never older than the state beside it.
    const run = await this.cache.load(runId);
    return viewRun(run, await this.ledger.totals(runId), Date.now());
  }
}
