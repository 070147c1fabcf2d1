import type { Beat, BeatReport, StepProgress } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import type { BeatRow } from './rows';

export const BEATS_KEPT = 200;

const BEAT_LOCK = 0x6265_6174;

/** The beat's clock and its reports, and what it reads of the board. No queue has a part in it. */
@Injectable()
export class Beats {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  async recent(limit: number, sql = this.database.sql): Promise<Beat[]> {
    const rows = await sql<BeatRow>('SELECT * FROM beats ORDER BY number DESC LIMIT $1', [limit]);
    return rows.map(beatOf);
  }

  async isDue(everyMs: number, sql = this.database.sql): Promise<boolean> {
    const recent = await sql(
      "SELECT FROM beats WHERE at > clock_timestamp() - $1::float8 * interval '1 ms' LIMIT 1",
      [everyMs],
    );
    return recent.length === 0;
  }

  /**
   * Takes one beat, while no other gateway can. Null if one has been taken within `everyMs`. A
   * gateway that dies halfway has stored none, so the beat is still due.
   */
  take(everyMs: number, beat: (last: Beat | null) => Promise<BeatReport>): Promise<Beat | null> {
    return this.database.transaction(async (sql) => {
      // A frozen gateway would keep the lock.
      await sql("SET LOCAL idle_in_transaction_session_timeout = '2min'");
      await sql('SELECT pg_advisory_xact_lock($1)', [BEAT_LOCK]);
      if (everyMs > 0 && !(await this.isDue(everyMs, sql))) return null;

      const [last = null] = await this.recent(1, sql);
      const rows = await sql<BeatRow>(
        `WITH pruned AS (DELETE FROM beats WHERE number <= $1::int - ${BEATS_KEPT})
         INSERT INTO beats VALUES ($1, clock_timestamp(), $2) RETURNING *`,
        [(last?.number ?? 0) + 1, JSON.stringify(await beat(last))],
      );
      return rows.map(beatOf)[0] ?? null;
    });
  }

  /** The runs that have not ended, each with the number of its last event. */
  openRuns(): Promise<{ id: string; seq: number }[]> {
    return this.database.sql(
      "SELECT id, seq FROM runs WHERE status IN ('running', 'waiting', 'paused')",
    );
  }

  async isAnyRunWatched(): Promise<boolean> {
    return (await this.database.sql('SELECT FROM runs WHERE is_watched LIMIT 1')).length > 0;
  }

  progress(): Promise<StepProgress[]> {
    return this.database.sql(
      `SELECT id AS "stepId", coalesce(lease_until > now(), false) AS "isHeld", epoch > 0 AS "wasClaimed",
         extract(epoch FROM now() - greatest(
           progress_at, (SELECT max(at) FROM transcripts WHERE step_id = steps.id)
         ))::float8 * 1000 AS "quietMs"
       FROM steps WHERE state = 'open'`,
    );
  }
}

function beatOf({ number, at, report }: BeatRow): Beat {
  return { number, at: at.toISOString(), ...report };
}
