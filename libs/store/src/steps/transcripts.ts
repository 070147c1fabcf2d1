import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { CHANNELS } from '../database/notifications';
import { HELD, type Lease } from './steps';

export interface TranscriptEntry {
  conversation: string;
  position: number;
  entry: unknown;
  /** How many turns it reads as, so that they can be counted and paged without loading it. */
  turns: number;
}

/** Gives a row if it stored the entry. The lock makes a new claim wait, so the next holder is sure to load it. */
export const APPEND = `INSERT INTO transcripts (run_id, conversation, position, entry, turns, step_id)
  SELECT run_id, $3, $4, $5, $6, id FROM steps WHERE ${HELD} FOR SHARE
  ON CONFLICT (run_id, conversation, position) DO UPDATE SET turns = excluded.turns
    WHERE transcripts.entry::text = excluded.entry::text
  RETURNING pg_notify('${CHANNELS.turns}', run_id::text)`;

export function valuesToAppend({ stepId, epoch }: Lease, added: TranscriptEntry): unknown[] {
  const { conversation, position, entry, turns } = added;
  return [stepId, epoch, conversation, position, JSON.stringify(entry), turns];
}

/** Agents' conversations. They are only ever added to. */
@Injectable()
export class Transcripts {
  constructor(private readonly database: Database) {}

  async load(runId: string, conversation: string): Promise<unknown[]> {
    const rows = await this.database.sql<{ entry: unknown }>(
      'SELECT entry FROM transcripts WHERE run_id = $1 AND conversation = $2 ORDER BY position',
      [runId, conversation],
    );
    return rows.map(({ entry }) => entry);
  }

  /** False if the lease was lost, and nothing was stored. The same entry again changes nothing. */
  async append(lease: Lease, added: TranscriptEntry): Promise<boolean> {
    return (await this.database.sql(APPEND, valuesToAppend(lease, added))).length > 0;
  }

  /** The conversations whose names have one of these beginnings, oldest first. */
  list(runId: string, prefixes: string[]): Promise<{ name: string; turns: number }[]> {
    return this.database.sql(
      `SELECT conversation AS name, sum(turns)::int AS turns FROM transcripts
       WHERE run_id = $1 AND conversation ^@ ANY ($2) GROUP BY conversation ORDER BY min(number)`,
      [runId, prefixes],
    );
  }

  /** The first entries that hold a turn after turn `after`. */
  read(
    runId: string,
    conversation: string,
    after: number,
    limit: number,
  ): Promise<{ entry: unknown; turnsBefore: number }[]> {
    return this.database.sql(
      `SELECT entry, (through - turns)::int AS "turnsBefore" FROM (
         SELECT position, entry, turns, sum(turns) OVER (ORDER BY position) AS through
         FROM transcripts WHERE run_id = $1 AND conversation = $2 AND turns > 0
       ) AS counted WHERE through > $3::bigint ORDER BY position LIMIT $4`,
      [runId, conversation, after, limit],
    );
  }
}
