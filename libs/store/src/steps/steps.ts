// A step has one holder at a time. Claiming raises its epoch, and every write by a holder names
// that epoch, so one that was frozen, cut off or aborted is shut out.
import { type Outcome, PLAIN, type PlanDraft, type StepReport, type Task } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';
import { CHANNELS } from '../database/notifications';
import { MAY_TAKE } from '../fleet/workers';
import { LogRow } from './rows';
import { type Job, SWEEP_GRACE, UNHELD, type UnheldStep, WAITED_SECONDS } from './record-steps';

export const LEASE_MS = 10_000;

const NEW_LEASE = `now() + interval '${LEASE_MS} milliseconds'`;
const ATTESTED = `EXISTS (SELECT FROM workers WHERE workers.id = $1 AND ${MAY_TAKE})`;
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
  /** Some other worker is attested for its queue. */
  hasPeers: boolean;
  waitedSeconds: number;
}

type ClaimRow = Omit<Claim, 'lease'> & { id: string; epoch: number };

export class LeaseLostError extends Error {
  constructor(stepId: string) {
    super(`Step ${stepId} was aborted, or another worker has taken it.`);
  }
}

@Injectable()
export class Steps {
  constructor(private readonly database: Database) {}

  /**
   * Null if the step is closed or someone holds it. A worker without a current attestation for the
   * step's queue is refused.
   */
  async claim(stepId: string, workerId: string): Promise<Claim | 'unattested' | null> {
    const [row] = await this.database.sql<{ attested: boolean } & (ClaimRow | { task: null })>(
      `WITH claimed AS (${claimOf(`id = $2 AND ${UNHELD}`)})
       SELECT claimed.*, ${ATTESTED} AS attested FROM steps LEFT JOIN claimed ON true
       WHERE steps.id = $2`,
      [workerId, stepId],
    );
    if (row?.attested === false) return 'unattested';
    return row?.task ? claimFrom(row) : null;
  }

  /** Lets another worker take the step from its holder, and tells it so. */
  async offer({ stepId, epoch }: Lease, workerId: string, tier: string | null): Promise<void> {
    await this.database.sql(
      `UPDATE steps SET offered_to = $3 WHERE ${HELD} RETURNING pg_notify('${CHANNELS.offers}', $4)`,
      [stepId, epoch, workerId, offersTo(workerId, tier)],
    );
  }

  /** Claims one step that is on offer to this worker, which shuts its holder out. */
  async acceptOffer(workerId: string, tier: string | null): Promise<Claim | null> {
    const offered = `id = (
      SELECT id FROM steps WHERE state = 'open' AND offered_to = $1 AND tier IS NOT DISTINCT FROM $2
      LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    )`;
    const [row] = await this.database.sql<ClaimRow>(
      `${claimOf(offered)}, pg_notify('${CHANNELS.taken}', id)`,
      [workerId, tier],
    );
    return row ? claimFrom(row) : null;
  }

  /** False if the step is no longer this holder's. */
  async withdrawOffer({ stepId, epoch }: Lease): Promise<boolean> {
    const rows = await this.database.sql(
      `UPDATE steps SET offered_to = NULL WHERE ${HELD} RETURNING id`,
      [stepId, epoch],
    );
    return rows.length > 0;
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
  async report({ stepId, epoch }: Lease, outcome: Outcome, takenBecause: string): Promise<boolean> {
    const rows = await this.database.sql(
      `UPDATE steps SET state = 'reported', outcome = $3, taken_because = $4, lease_until = NULL
       WHERE ${HELD} RETURNING id`,
      [stepId, epoch, JSON.stringify(outcome), takenBecause],
    );
    return rows.length > 0;
  }

  /** The outcomes that wait to be applied. */
  reports(sql: Sql, runId: string): Promise<StepReport[]> {
    return sql(
      `SELECT id AS "stepId", outcome, calls.*, CASE WHEN worker_id IS NOT NULL
         THEN json_build_object('id', worker_id, 'reason', taken_because) END AS worker
       FROM steps, LATERAL (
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
      `UPDATE steps SET draft = $3, progress_at = now() WHERE ${HELD} RETURNING pg_notify('${CHANNELS.drafts}', run_id::text)`,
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

/** What a worker listens for, to hear of the steps of one tier that are offered to it. */
export function offersTo(workerId: string, tier: string | null): string {
  return `${workerId} ${tier ?? PLAIN}`;
}

/** Gives the worker `$1` the step that meets `condition`, if it is attested for it. */
function claimOf(condition: string): string {
  return `UPDATE steps SET epoch = epoch + 1, progress_at = now(), lease_until = ${NEW_LEASE}, worker_id = $1,
      offered_to = NULL, waits_because = NULL
    WHERE ${condition} AND ${ATTESTED}
    RETURNING id, epoch, task, (SELECT paused FROM budgets WHERE run_id = steps.run_id) AS "runIsPaused",
      EXISTS (SELECT FROM workers WHERE workers.id <> $1 AND ${MAY_TAKE}) AS "hasPeers",
      (SELECT ${WAITED_SECONDS} FROM steps AS before WHERE before.id = steps.id) AS "waitedSeconds"`;
}

function claimFrom({
  id: stepId,
  epoch,
  task,
  runIsPaused,
  hasPeers,
  waitedSeconds,
}: ClaimRow): Claim {
  return {
    lease: { runId: task.runId, stepId, epoch },
    task,
    runIsPaused,
    hasPeers,
    waitedSeconds,
  };
}
