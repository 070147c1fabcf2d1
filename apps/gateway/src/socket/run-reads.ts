import { setImmediate } from 'node:timers/promises';
import { Ledger, Runs, Steps, Waits } from '@echelon/store';
import { Injectable } from '@nestjs/common';

/** What feeds read. One notification wakes every feed of a run, and one query serves them all. */
@Injectable()
export class RunReads {
  private readonly unstarted = new Map<string, Promise<unknown>>();

  constructor(
    private readonly runs: Runs,
    private readonly steps: Steps,
    private readonly waiting: Waits,
    private readonly ledger: Ledger,
  ) {}

  page(runId: string, after: number): ReturnType<Runs['page']> {
    return this.shared(`page ${runId} ${after}`, () => this.runs.page(runId, after));
  }

  totals(runId: string): ReturnType<Ledger['totals']> {
    return this.shared(`totals ${runId}`, () => this.ledger.totals(runId));
  }

  waits(runId: string): ReturnType<Waits['of']> {
    return this.shared(`waits ${runId}`, () => this.waiting.of(runId));
  }

  drafts(runId: string): ReturnType<Steps['drafts']> {
    return this.shared(`drafts ${runId}`, () => this.steps.drafts(runId));
  }

  exists(runId: string): Promise<boolean> {
    return this.runs.exists(runId);
  }

  /** Only a read that has yet to start is joined. One under way could miss what woke the latecomer. */
  private shared<T>(key: string, read: () => Promise<T>): Promise<T> {
    return this.unstarted.getOrInsertComputed(key, async () => {
      await setImmediate();
      this.unstarted.delete(key);
      return read();
    }) as Promise<T>;
  }
}
