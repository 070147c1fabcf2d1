// Each statement here is safe by itself, whatever runs beside it and wherever a pruner dies. The
// next one picks up what is left.
import type { Pruned, RunSummary } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { unneededPacks } from './unneeded-packs';

export interface PruneOptions {
  olderThanDays: number;
  dryRun: boolean;
  /** Stops it after the batch in hand. */
  signal?: AbortSignal;
}

const PRUNE_LOCK = 0x7072_756e;
const RUNS_IN_A_BATCH = 50;
const PACKS_IN_A_BATCH = 500;

/** True of a run that has ended and has had no event since `$1`. */
const EXPIRED = `status IN ('succeeded', 'failed', 'cancelled') AND changed_at < $1
  AND NOT EXISTS (SELECT FROM steps WHERE run_id = runs.id AND state <> 'closed')
  AND NOT EXISTS (SELECT FROM budgets WHERE run_id = runs.id AND reserved_nanos > 0)`;

/** The day's ceiling is summed from today's rows, whether or not their runs are still there. */
const SPARE_LEDGER = `FROM ledger WHERE at < date_trunc('day', now(), 'UTC') AND state <> 'reserved'
  AND (run_id = ANY($1) OR NOT EXISTS (SELECT FROM runs WHERE id = run_id))`;

@Injectable()
export class Pruning {
  constructor(private readonly database: Database) {}

  /** Null if another pruner is at work. */
  prune(options: PruneOptions): Promise<Omit<Pruned, 'repositories'> | null> {
    // This transaction only holds the lock. The work commits in small batches beside it.
    return this.database.transaction(async (sql) => {
      // A pack is stored, or found, some time before a run names it. A day covers any import or step.
      const [start] = await sql<{ cutoff: Date; horizon: Date }>(
        `SELECT now() - $2::float8 * interval '1 day' AS cutoff,
           now() - greatest($2::float8, 1) * interval '1 day' AS horizon
         WHERE pg_try_advisory_xact_lock($1)`,
        [PRUNE_LOCK, options.olderThanDays],
      );
      if (!start) return null;

      const { dryRun } = options;
      const runs = await this.pruneRuns(start.cutoff, options);
      const ids = runs.map(({ id }) => id);
      const packs = await this.prunePacks(start.horizon, ids, options);
      const [ledger] = await this.database.sql<{ count: number }>(
        `WITH spare AS (${dryRun ? `SELECT ${SPARE_LEDGER}` : `DELETE ${SPARE_LEDGER} RETURNING 1`})
         SELECT count(*) FROM spare`,
        [ids],
      );
      return { dryRun, runs, ...packs, ledgerRows: ledger?.count ?? 0 };
    });
  }

  /** The repositories of all runs but these. */
  async repositoriesOfOthers(runs: { id: string }[]): Promise<Set<string>> {
    const rows = await this.database.sql<{ quoted: string }>(
      `SELECT DISTINCT substring(summary::text FROM $2) AS quoted
       FROM runs WHERE id NOT IN (SELECT unnest($1::uuid[]))`,
      [runs.map(({ id }) => id), /"repo":("(?:[^"\\]|\\.)*")/.source],
    );
    return new Set(rows.map(({ quoted }) => JSON.parse(quoted) as string));
  }

  private async pruneRuns(cutoff: Date, { dryRun, signal }: PruneOptions): Promise<Pruned['runs']> {
    const list = async (text: string): Promise<Pruned['runs']> =>
      (await this.database.sql<{ summary: RunSummary }>(text, [cutoff])).map(
        ({ summary: { id, title, status, repo, commit } }) => ({ id, title, status, repo, commit }),
      );
    if (dryRun) return list(`SELECT summary FROM runs WHERE ${EXPIRED} ORDER BY number`);

    const pruned: Pruned['runs'] = [];
    while (!signal?.aborted) {
      // Whoever reopens a run holds its row, and leaves it with a new time and status.
      const batch = await list(
        `WITH gone AS (
           DELETE FROM runs WHERE id IN (
             SELECT id FROM runs WHERE ${EXPIRED} ORDER BY number LIMIT ${RUNS_IN_A_BATCH}
             FOR UPDATE SKIP LOCKED
           ) RETURNING id, number, summary
         ), secrets AS (DELETE FROM packs WHERE key IN (SELECT 'baggage/' || id FROM gone))
         SELECT summary FROM gone ORDER BY number`,
      );
      if (batch.length === 0) break;
      pruned.push(...batch);
    }
    return pruned;
  }

  private async prunePacks(
    horizon: Date,
    prunedRuns: string[],
    { dryRun, signal }: PruneOptions,
  ): Promise<Pick<Pruned, 'packs' | 'packBytes'>> {
    const keys = signal?.aborted ? [] : await unneededPacks(this.database.sql, horizon, prunedRuns);
    const total = { packs: 0, packBytes: 0 };
    for (let from = 0; from < keys.length && !signal?.aborted; from += PACKS_IN_A_BATCH) {
      // The time is checked again under the row's lock, since a new run may just have found it.
      const chosen = 'FROM packs WHERE key = ANY($1) AND used_at < $2';
      const [batch] = await this.database.sql<typeof total>(
        `WITH gone AS (${dryRun ? `SELECT key ${chosen}` : `DELETE ${chosen} RETURNING key`})
         SELECT count(DISTINCT key) AS packs,
           coalesce(sum(octet_length(bytes)), 0)::bigint AS "packBytes"
         FROM gone LEFT JOIN pack_pieces USING (key)`,
        [keys.slice(from, from + PACKS_IN_A_BATCH), horizon],
      );
      total.packs += batch?.packs ?? 0;
      total.packBytes += batch?.packBytes ?? 0;
    }
    return total;
  }
}
