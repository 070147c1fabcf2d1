// Gateways keep a shared pulse. Where it stops, they were all dead or asleep, or the database was.
import { type Lapse, LAPSE_MS } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';

export const HAS_STOPPED = `at < now() - interval '${LAPSE_MS} milliseconds'`;
/** Time for a holder that has lived through the lapse to renew its lease, or to store its reply. */
const LEASE_GRACE = "now() + interval '4 seconds'";

@Injectable()
export class Pulse {
  constructor(private readonly database: Database) {}

  /** The first tick after a lapse records it, spares the leases, and wakes the runs to count it. */
  async tick(): Promise<void> {
    await this.database.sql(
      `WITH last AS (SELECT at FROM pulse FOR UPDATE),
       tick AS (UPDATE pulse SET at = greatest(last.at, now()) FROM last),
       lapse AS (
         INSERT INTO lapses (began_at, ended_at) SELECT at, now() FROM last WHERE ${HAS_STOPPED}
         RETURNING began_at
       ), spared AS (
         UPDATE steps SET lease_until = greatest(lease_until, ${LEASE_GRACE}) WHERE id IN (
           SELECT id FROM steps WHERE state = 'open' AND lease_until > (SELECT began_at FROM lapse)
           FOR NO KEY UPDATE SKIP LOCKED
         )
       )
       UPDATE runs SET wake_at = now() WHERE id IN (
         SELECT id FROM runs WHERE status = 'running' AND EXISTS (SELECT FROM lapse)
         FOR NO KEY UPDATE SKIP LOCKED
       )`,
    );
  }

  /** With the one that no tick has ended yet: a decision can be the first thing after a wake. */
  async lapsesSince(sql: Sql, at: number): Promise<Lapse[]> {
    const rows = await sql<{ began: Date; ended: Date }>(
      `SELECT began_at AS began, ended_at AS ended FROM lapses WHERE ended_at > $1
       UNION ALL SELECT at, now() FROM pulse WHERE ${HAS_STOPPED}`,
      [new Date(at)],
    );
    return rows.map(({ began, ended }) => ({ from: began.getTime(), until: ended.getTime() }));
  }
}
