import type { Pruned } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Pruning } from '@echelon/store';
import { log, repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { MadeRepositories } from '../submission/made-repositories';

const RETENTION_EVERY_MS = 60 * 60_000;

/** Deletes old runs: when asked to, and by the hour if the operator has set a retention. */
@Injectable()
export class Pruner implements OnModuleInit, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly turns = new Mutex();
  private stop?: () => Promise<void>;

  constructor(
    private readonly pruning: Pruning,
    private readonly made: MadeRepositories,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const { retentionDays } = this.settings.config.storage;
    if (retentionDays === null) return;
    const work = async (): Promise<void> => void (await this.prune(retentionDays, false));
    // At once too, since a background stack never lives for an hour.
    this.stop = repeat('prune old runs', RETENTION_EVERY_MS, work, 0);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.stop?.();
  }

  /** Null if another gateway is pruning. */
  prune(olderThanDays: number, dryRun: boolean): Promise<Pruned | null> {
    // The command that starts a stack would otherwise always meet that stack's own retention.
    return this.turns.runExclusive(() => this.pruneNow(olderThanDays, dryRun));
  }

  private async pruneNow(olderThanDays: number, dryRun: boolean): Promise<Pruned | null> {
    const { signal } = this.stopping;
    const pruned = await this.pruning.prune({ olderThanDays, dryRun, signal });
    if (!pruned) return null;
    const { runs, ...counts } = pruned;

    const repositories: string[] = [];
    const made = runs.filter((run) => this.made.isOf(run));
    // A later run may have started from one of them.
    const inUse = made.length > 0 ? await this.pruning.repositoriesOfOthers(runs) : new Set();
    for (const run of made) {
      if (inUse.has(run.repo) || !(await this.made.holdsOnlyResult(run))) continue;
      if (!dryRun) await this.made.remove(run.id);
      repositories.push(run.repo);
    }
    if (!dryRun && runs.length + counts.packs > 0) {
      log.info({ ...counts, runs: runs.length, repositories: repositories.length }, 'Pruned.');
    }
    return { ...pruned, repositories };
  }
}
