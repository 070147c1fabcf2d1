import {
  type Decided,
  isWatched,
  limitNanos,
  type Nanos,
  type RunEvent,
  type RunSummary,
  summariseRun,
  toUsd,
  wakeAt,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';
import { CHANNELS } from '../database/notifications';
import { type Job, recordSteps } from '../steps/record-steps';
import { recordCalls } from './calls';
import { RunRow } from './rows';

const PAGE_BYTES = 256 * 1024;
/** Those that change a run's row in `budgets`. Ending lifts a pause, which counts once it has steps again. */
const BUDGET_EVENTS: RunEvent['type'][] = [
  ...(['budget.changed', 'run.paused', 'run.resumed'] as const),
  ...(['run.succeeded', 'run.reopened', 'pull-request.requested'] as const),
];

export interface RunRequestKey {
  idempotencyKey: string | null;
  requestHash: string;
}

/** What every decision starts from. */
interface Locked {
  /** The number of the run's last event. */
  seq: number;
  /** Highest first. */
  priorities: { id: string }[];
}

/** The event log, and the row that stands for each run. */
@Injectable()
export class Runs {
  constructor(private readonly database: Database) {}

  /** Gives the jobs to enqueue, or null if another run has taken the idempotency key. */
  create(decided: Decided, request: RunRequestKey): Promise<Job[] | null> {
    const { run } = decided;
    return this.database.transaction(async (sql) => {
      const created = await sql(
        `WITH run AS (
           INSERT INTO runs (id, seq, status, summary, idempotency_key, request_hash)
           VALUES ($1, 0, 'running', '{}', $2, $3) ON CONFLICT (idempotency_key) DO NOTHING RETURNING id
         )
         INSERT INTO budgets (run_id, limit_nanos) SELECT id, $4 FROM run RETURNING run_id`,
        [run.id, request.idempotencyKey, request.requestHash, limitNanos(run.budget)],
      );
      return created.length === 0 ? null : this.record(sql, decided, 0, []);
    });
  }

  /** Holds the run until the transaction ends. */
  async lock(sql: Sql, runId: string): Promise<Locked | null> {
    // NO KEY lets workers go on inserting rows that refer to the run.
    const [row] = await sql<Locked>(
      `SELECT seq, (
         SELECT coalesce(json_agg(json_build_object('id', id) ORDER BY rank), '[]') FROM priorities
       ) AS priorities FROM runs WHERE id = $1 FOR NO KEY UPDATE`,
      [runId],
    );
    return row ?? null;
  }

  /** Writes a decision, and gives the jobs to enqueue once it has committed. */
  async record(sql: Sql, decided: Decided, spent: Nanos, reported: string[]): Promise<Job[]> {
    const { run, events } = decided;
    const summary = summariseRun(run, spent);
    // Budgets before steps: workers take the two locks in that order too.
    if (events.some(({ type }) => BUDGET_EVENTS.includes(type))) {
      await sql('UPDATE budgets SET limit_nanos = $2, paused = $3 WHERE run_id = $1', [
        run.id,
        limitNanos(run.budget),
        run.pause !== null,
      ]);
    }
    await sql(
      `WITH appended AS (
         INSERT INTO events (run_id, seq, event) SELECT $1, * FROM unnest($2::int[], $3::json[])
       )
       UPDATE runs SET seq = $4, summary = $5, wake_at = to_timestamp($6::float8 / 1000), status = $7,
         is_watched = $8, changed_at = now()
       WHERE id = $1 RETURNING pg_notify('${CHANNELS.events}', id::text)`,
      [
        run.id,
        events.map(({ seq }) => seq),
        events.map((event) => JSON.stringify(event)),
        run.seq,
        JSON.stringify(summary),
        wakeAt(run),
        summary.status,
        isWatched(run),
      ],
    );
    await recordCalls(sql, decided);
    return recordSteps(sql, decided, reported);
  }

  /** With no limit, all of them. */
  async events(runId: string, after: number, sql = this.database.sql): Promise<RunEvent[]> {
    const rows = await sql<{ event: RunEvent }>(
      'SELECT event FROM events WHERE run_id = $1 AND seq > $2::bigint ORDER BY seq',
      [runId, after],
    );
    return rows.map(({ event }) => event);
  }

  /**
   * The next events, bounded by their size, since one can hold a whole prompt. A page ends with a whole
   * decision, whose events share a time, so that a reader never sees a state that the run was not in.
   */
  async page(
    runId: string,
    after: number,
    maxBytes = PAGE_BYTES,
  ): Promise<{ events: RunEvent[]; isFull: boolean }> {
    const rows = await this.database.sql<{ event: RunEvent; bytes: number }>(
      `WITH RECURSIVE page AS (
         SELECT seq, event, octet_length(event::text) AS bytes
         FROM events WHERE run_id = $1 AND seq = $2::bigint + 1
         UNION ALL
         SELECT next.seq, next.event, bytes + octet_length(next.event::text) FROM page,
           LATERAL (SELECT * FROM events WHERE run_id = $1 AND seq = page.seq + 1 LIMIT 1) next
         WHERE bytes < $3
       ) SELECT event, bytes FROM page`,
      [runId, after, maxBytes],
    );
    const events = rows.map(({ event }) => event);
    const last = rows.at(-1);
    if (!last || last.bytes < maxBytes) return { events, isFull: false };
    const whole = events.slice(0, events.findLastIndex(({ at }) => at !== last.event.at) + 1);
    return whole.length > 0
      ? { events: whole, isFull: true }
      : this.page(runId, after, 2 * last.bytes);
  }

  exists(id: string): Promise<boolean> {
    return this.database.source.manager.existsBy(RunRow, { id });
  }

  withKey(idempotencyKey: string): Promise<Pick<RunRow, 'id' | 'requestHash'> | null> {
    return this.database.source.manager.findOneBy(RunRow, { idempotencyKey });
  }

  /** Newest first. `next` is the `before` of the following page. */
  async list(
    before: number | null,
    limit: number,
    statuses: RunSummary['status'][] | null = null,
    hasSteps = false,
  ): Promise<{ runs: RunSummary[]; next: string | null }> {
    const rows = await this.database.sql<{ number: number; summary: RunSummary; spent: Nanos }>(
      `SELECT number, summary, spent_nanos AS spent FROM runs JOIN budgets ON run_id = id
       WHERE ($1::bigint IS NULL OR number < $1) AND ($3::text[] IS NULL OR status = ANY ($3))
         ${hasSteps ? "AND id IN (SELECT run_id FROM steps WHERE state <> 'closed')" : ''}
       ORDER BY number DESC LIMIT $2`,
      [before, limit + 1, statuses],
    );
    const page = rows.slice(0, limit);
    return {
      runs: page.map(({ summary, spent }) => ({ ...summary, spentUsd: toUsd(spent) })),
      next: rows.length > limit ? String(page.at(-1)?.number) : null,
    };
  }

  /** Runs with an outcome that has not been applied, or whose time has come. */
  async needingDecision(): Promise<string[]> {
    const rows = await this.database.sql<{ id: string }>(
      `SELECT run_id AS id FROM steps WHERE state = 'reported'
       UNION SELECT id FROM runs WHERE wake_at <= now()`,
    );
    return rows.map(({ id }) => id);
  }
}
