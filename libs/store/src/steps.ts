// A step has one holder at a time. Claiming raises its epoch, and every write by a holder names
// that epoch, so one that was frozen, cut off or aborted is shut out.
import type { Outcome, PlanDraft, StepReport, Task } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from './database';
import { LogRow } from './entities';
import { CHANNELS } from './notifications';
import { type Job, SWEEP_GRACE, UNHELD, type UnheldStep } from './step-changes';

export const LEASE_MS = 10_000;

const NEW_LEASE = `now() + interval '${LEASE_MS} milliseconds'`;
const AS_UNHELD = 'job_id AS id, id AS "stepId", run_id AS "runId", service, tier';

/** True for the step `$1` while the holder of epoch `$2` may write. */
export const HELD = "steps.id = $1 AND steps.epoch = $2 AND steps.state = 'open'";

export interface Lease {
  runId: string;
  stepId: string;
  epoch: number;
}

export interface Claim {
  lease: Lease;
  task: Task;
  runIsPaused: boolean;
}

export class LeaseLostError extends Error {
  constructor(stepId: string) {
    super(`Step ${stepId} was aborted, or another worker has taken it.`);
  }
}

@Injectable()
export class Steps {
  constructor(private readonly database: Database) {}

  /** Null if the step is closed or someone holds it. */
  async claim(stepId: string): Promise<Claim | null> {
    const [row] = await this.database.sql<{ epoch: number; task: Task; paused: boolean }>(
      `UPDATE steps SET epoch = epoch + 1, lease_until = ${NEW_LEASE} WHERE id = $1 AND ${UNHELD}
       RETURNING epoch, task, (SELECT paused FROM budgets WHERE run_id = steps.run_id)`,
      [stepId],
    );
    if (!row) return null;
    const { epoch, task, paused } = row;
    return { lease: { runId: task.runId, stepId, epoch }, task, runIsPaused: paused };
  }

  /** Extends these leases, and gives the ones that are lost. */
  async renew(leases: Lease[]): Promise<Lease[]> {
    // Waiting for one row while holding others could deadlock with a decision that aborts them.
    const rows = await this.database.sql<{ id: string; epoch: number }>(
      `WITH held AS (
         SELECT id, epoch FROM steps JOIN unnest($1::text[], $2::int[]) AS lease (id, epoch)
         USING (id, epoch) WHERE state = 'open'
       ), renewed AS (
         UPDATE steps SET lease_until = ${NEW_LEASE} WHERE id IN (
           SELECT id FROM steps WHERE (id, epoch) IN (SELECT * FROM held) AND state = 'open'
           FOR NO KEY UPDATE SKIP LOCKED
         )
       )
       SELECT * FROM held`,
      [leases.map(({ stepId }) => stepId), leases.map(({ epoch }) => epoch)],
    );
    const epochs = new Map(rows.map(({ id, epoch }) => [id, epoch]));
    return leases.filter(({ stepId, epoch }) => epochs.get(stepId) !== epoch);
  }

  /** False if the lease was lost, and the outcome with it. */
  async report({ stepId, epoch }: Lease, outcome: Outcome): Promise<boolean> {
    const rows = await this.database.sql(
      `UPDATE steps SET state = 'reported', outcome = $3, lease_until = NULL WHERE ${HELD} RETURNING id`,
      [stepId, epoch, JSON.stringify(outcome)],
    );
    return rows.length > 0;
  }

  /** The outcomes that wait to be applied. */
  reports(sql: Sql, runId: string): Promise<StepReport[]> {
    return sql(
      `SELECT id AS "stepId", outcome, calls.* FROM steps, LATERAL (
         SELECT coalesce(sum(nanos), 0)::bigint AS "costNanos", coalesce(sum(tokens), 0)::bigint AS tokens
         FROM ledger WHERE step_id = steps.id
       ) AS calls WHERE run_id = $1 AND state = 'reported' ORDER BY id`,
      [runId],
    );
  }

  /** The jobs of open steps that nobody holds. Each goes to one caller, then rests for a while. */
  unheld(limit: number): Promise<UnheldStep[]> {
    return this.database.sql(
      `UPDATE steps SET sweep_at = now() + ${SWEEP_GRACE} WHERE id IN (
         SELECT id FROM steps WHERE ${UNHELD} AND sweep_at < now() ORDER BY sweep_at LIMIT $1
         FOR NO KEY UPDATE SKIP LOCKED
       )
       RETURNING ${AS_UNHELD}`,
      [limit],
    );
  }

  /** The open steps that nobody holds, of one run or of all. */
  queued(runId: string | null): Promise<UnheldStep[]> {
    return this.database.sql(
      `SELECT ${AS_UNHELD} FROM steps WHERE ${UNHELD} AND ($1::uuid IS NULL OR run_id = $1)`,
      [runId],
    );
  }

  async replaceJob({ stepId, id }: Job): Promise<void> {
    await this.database.sql('UPDATE steps SET job_id = $2 WHERE id = $1', [stepId, id]);
  }

  async saveDraft({ stepId, epoch }: Lease, draft: PlanDraft): Promise<void> {
    await this.database.sql(
      `UPDATE steps SET draft = $3 WHERE ${HELD} RETURNING pg_notify('${CHANNELS.drafts}', run_id::text)`,
      [stepId, epoch, JSON.stringify(draft)],
    );
  }

  async drafts(runId: string): Promise<PlanDraft[]> {
    const rows = await this.database.sql<{ draft: PlanDraft }>(
      "SELECT draft FROM steps WHERE run_id = $1 AND state <> 'closed' AND draft IS NOT NULL ORDER BY id",
      [runId],
    );
    return rows.map(({ draft }) => draft);
  }

  async saveLog({ stepId, epoch }: Lease, text: string): Promise<void> {
    await this.database.sql(
      `INSERT INTO logs (step_id, bytes) SELECT id, $3 FROM steps WHERE ${HELD}
       ON CONFLICT (step_id) DO UPDATE SET bytes = excluded.bytes`,
      [stepId, epoch, Buffer.from(text)],
    );
  }

  async log(stepId: string): Promise<string | null> {
    const row = await this.database.source.manager.findOneBy(LogRow, { stepId });
    return row?.bytes.toString() ?? null;
  }
}
