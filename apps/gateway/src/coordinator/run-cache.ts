import { evolve, type Run } from '@echelon/domain';
import { Runs, type Sql } from '@echelon/store';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

const MAX_CACHED_NODES = 100_000;

/** Folded runs. Each read catches up from the log, so any gateway can serve any run. */
@Injectable()
export class RunCache {
  private readonly cache = new LRUCache<string, Run>({
    max: 2000,
    maxSize: MAX_CACHED_NODES,
    sizeCalculation: (run) => run.nodes.size,
  });

  constructor(private readonly runs: Runs) {}

  /** A caller that knows the run's last `seq` gives it, which mostly saves the query. */
  async load(runId: string, locked?: { sql: Sql; seq: number }): Promise<Run> {
    const cached = this.cache.get(runId) ?? null;
    if (cached && cached.seq === locked?.seq) return cached;
    const run = evolve(cached, await this.runs.events(runId, cached?.seq ?? 0, locked?.sql));
    this.keep(run);
    return run;
  }

  /** Only for a state whose events have committed. */
  keep(run: Run): void {
    if (run.seq > (this.cache.peek(run.id)?.seq ?? 0)) this.cache.set(run.id, run);
  }
}
