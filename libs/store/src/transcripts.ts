import { Injectable } from '@nestjs/common';
import { Database } from './database';
import { TranscriptRow } from './entities';
import { HELD, type Lease } from './steps';

export interface TranscriptEntry {
  conversation: string;
  position: number;
  entry: unknown;
}

/** Agents' conversations. They are only ever added to. */
@Injectable()
export class Transcripts {
  constructor(private readonly database: Database) {}

  async load(runId: string, conversation: string): Promise<unknown[]> {
    const rows = await this.database.source.manager.find(TranscriptRow, {
      where: { runId, conversation },
      order: { position: 'ASC' },
    });
    return rows.map(({ entry }) => entry);
  }

  /** False if the lease was lost, and nothing was stored. */
  async append(lease: Lease, added: TranscriptEntry, sql = this.database.sql): Promise<boolean> {
    // The lock makes a new claim wait, so the next holder is sure to load this entry.
    const rows = await sql(
      `INSERT INTO transcripts (run_id, conversation, position, entry)
       SELECT run_id, $3, $4, $5 FROM steps WHERE ${HELD} FOR SHARE RETURNING position`,
      [lease.stepId, lease.epoch, added.conversation, added.position, JSON.stringify(added.entry)],
    );
    return rows.length > 0;
  }
}
