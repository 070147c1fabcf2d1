import type { DeliveryTally, Undelivered, WebhookMessage } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';
import { SWEEP_GRACE } from '../steps/record-steps';

const LISTED = 50;
const DUE = `number, endpoint, due_at AS "dueAt",
  greatest(0, ceil(extract(epoch FROM due_at - now()) * 1000))::float8 AS "inMs"`;

/** A delivery's next attempt. `inMs` is by the database's clock, which a claim is held to. */
export interface DueDelivery {
  number: number;
  endpoint: string;
  dueAt: Date;
  inMs: number;
}

export interface ClaimedDelivery {
  number: number;
  id: string;
  runId: string;
  message: WebhookMessage;
  /** With this one. */
  attempts: number;
}

type Dated<Row> = { [Key in keyof Row]: Key extends `${string}At` ? Date | null : Row[Key] };

/** Webhooks, from the transaction that gives rise to them until they are delivered or given up on. */
@Injectable()
export class Outbox {
  constructor(private readonly database: Database) {}

  add(
    sql: Sql,
    { id, runId, message }: Pick<ClaimedDelivery, 'id' | 'runId' | 'message'>,
    endpoints: string[],
  ): Promise<DueDelivery[]> {
    return sql(
      `INSERT INTO webhooks (run_id, id, type, message, due_at, endpoint)
       SELECT $1, $2, $3, $4, now(), unnest($5::text[]) RETURNING ${DUE}`,
      [runId, id, message.type, JSON.stringify(message), endpoints],
    );
  }

  /** Null unless it is due. If its sender dies, it is due again when the lease ends. */
  async claim(number: number, leaseMs: number): Promise<ClaimedDelivery | null> {
    const [claimed] = await this.database.sql<ClaimedDelivery>(
      `UPDATE webhooks SET state = 'sending', attempts = attempts + 1,
         due_at = now() + $2::float8 * interval '1 ms'
       WHERE number = $1 AND due_at <= now()
       RETURNING number, id, run_id AS "runId", message, attempts`,
      [number, leaseMs],
    );
    return claimed ?? null;
  }

  /** It holds even from a sender whose lease has ended: the endpoint has the message. */
  async delivered({ number }: ClaimedDelivery): Promise<void> {
    await this.database.sql(
      "UPDATE webhooks SET state = 'delivered', due_at = NULL, error = NULL WHERE number = $1",
      [number],
    );
  }

  /** With no wait, it is given up on. A sender that has been overtaken changes nothing. */
  async missed(
    { number, attempts }: ClaimedDelivery,
    error: string,
    waitMs: number | null,
  ): Promise<DueDelivery[]> {
    const due = await this.database.sql<DueDelivery>(
      `UPDATE webhooks SET state = $3, error = $4, due_at = now() + $5::float8 * interval '1 ms'
       WHERE number = $1 AND attempts = $2 AND state = 'sending' RETURNING ${DUE}`,
      [number, attempts, waitMs === null ? 'failed' : 'pending', error, waitMs],
    );
    return waitMs === null ? [] : due;
  }

  /** Starts the schedule afresh for all that this endpoint has not taken. */
  retry(endpoint: string): Promise<DueDelivery[]> {
    return this.database.sql(
      `UPDATE webhooks SET state = 'pending', attempts = 0, due_at = now()
       WHERE endpoint = $1 AND state IN ('pending', 'failed') RETURNING ${DUE}`,
      [endpoint],
    );
  }

  /** Those that a job should have claimed by now: each endpoint's oldest. */
  overdue(endpoints: string[], limit: number): Promise<DueDelivery[]> {
    return this.database.sql(
      `SELECT due.* FROM unnest($1::text[]) AS name, LATERAL (
         SELECT ${DUE} FROM webhooks WHERE endpoint = name AND due_at < now() - ${SWEEP_GRACE}
         ORDER BY due_at LIMIT $2
       ) AS due`,
      [endpoints, limit],
    );
  }

  async tallies(): Promise<Map<string, DeliveryTally>> {
    const rows = await this.database.sql<Dated<DeliveryTally> & { endpoint: string }>(
      `SELECT endpoint, count(*) FILTER (WHERE state = 'delivered') AS delivered,
         count(due_at) AS pending, count(*) FILTER (WHERE state = 'failed') AS failed,
         min(due_at) AS "nextAttemptAt"
       FROM webhooks GROUP BY endpoint`,
    );
    return new Map(
      rows.map(({ endpoint, nextAttemptAt, ...counts }) => [
        endpoint,
        { ...counts, nextAttemptAt: nextAttemptAt?.toISOString() ?? null },
      ]),
    );
  }

  /** The latest, newest first. */
  async undelivered(endpoints: string[]): Promise<Undelivered[]> {
    const rows = await this.database.sql<Dated<Undelivered> & { createdAt: Date }>(
      `SELECT id, endpoint, run_id AS "runId", type, created_at AS "createdAt", attempts, error,
         due_at AS "nextAttemptAt"
       FROM webhooks WHERE state <> 'delivered' AND endpoint = ANY ($1)
       ORDER BY number DESC LIMIT $2`,
      [endpoints, LISTED],
    );
    return rows.map((row) => ({
      ...row,
      createdAt: row.createdAt.toISOString(),
      nextAttemptAt: row.nextAttemptAt?.toISOString() ?? null,
    }));
  }
}
