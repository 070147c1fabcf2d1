import {
  type Outcome,
  type StoredAttestation,
  type Wait,
  type WaitingStep,
  waitsOf,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { CHANNELS } from '../database/notifications';
import { MAY_TAKE, Workers } from '../fleet/workers';
import { UNHELD } from './record-steps';
import { HELD, type Lease } from './steps';

/** The open steps that get nowhere: for want of an attested worker, or of a model's permit. */
@Injectable()
export class Waits {
  constructor(
    private readonly database: Database,
    private readonly workers: Workers,
  ) {}

  async of(runId: string): Promise<Wait[]> {
    const { steps, fleet } = await this.survey(runId);
    return waitsOf(steps, fleet);
  }

  /** Of one run, or of all. The fleet is read only if some step lacks a worker. */
  async survey(
    runId: string | null,
  ): Promise<{ steps: WaitingStep[]; fleet: StoredAttestation[] }> {
    const steps = await this.steps(runId);
    const held = steps.filter(({ holderSaid }) => holderSaid !== null);
    // Nobody should be told to restart a worker that is about to renew.
    if (held.length === steps.length || (await this.workers.areCatchingUp())) {
      return { steps: held, fleet: [] };
    }
    return { steps, fleet: await this.workers.attestations() };
  }

  private steps(runId: string | null): Promise<WaitingStep[]> {
    return this.database.sql(
      `SELECT run_id AS "runId", id AS "stepId", service, tier,
         CASE WHEN lease_until > now() THEN waits_because END AS "holderSaid"
       FROM steps WHERE state = 'open' AND ${runId === null ? '$1::uuid IS NULL' : 'run_id = $1'} AND CASE
         WHEN lease_until > now() THEN waits_because IS NOT NULL
         ELSE NOT EXISTS (SELECT FROM workers WHERE ${MAY_TAKE})
       END ORDER BY id`,
      [runId],
    );
  }

  /** Shows why a holder waits. Null once it goes on. */
  async say({ stepId, epoch }: Lease, reason: string | null): Promise<void> {
    await this.database.sql(
      `UPDATE steps SET waits_because = $3 WHERE ${HELD}
       RETURNING pg_notify('${CHANNELS.waits}', run_id::text)`,
      [stepId, epoch, reason],
    );
  }

  /** Reports a step as halted in no worker's name, unless one has taken it meanwhile. */
  async halt(stepId: string, reason: string): Promise<void> {
    const outcome: Outcome = { type: 'halted', reason };
    await this.database.sql(
      `UPDATE steps SET state = 'reported', outcome = $2, lease_until = NULL, worker_id = NULL
       WHERE id = $1 AND ${UNHELD}`,
      [stepId, JSON.stringify(outcome)],
    );
  }
}
