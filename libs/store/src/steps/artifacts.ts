import type { Launch, Revision } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { ArtifactRow, ShowcaseRow } from './rows';
import { HELD, type Lease, LeaseLostError } from './steps';

export interface Artifact {
  path: string;
  bytes: Buffer;
}

/** What a showcase was built from, and how to start it again. */
export interface Provenance {
  revision: Revision;
  launch: Launch | null;
}

/** The files of showcases, each set under the step that built it. */
@Injectable()
export class Artifacts {
  constructor(private readonly database: Database) {}

  /** All or nothing. It replaces whatever an earlier holder of the step stored. */
  save(
    { stepId, epoch }: Lease,
    { revision, launch }: Provenance,
    files: Artifact[],
  ): Promise<void> {
    return this.database.transaction(async (sql) => {
      // Only this row is locked, since a lock on the step would hold up its heartbeat.
      const held = await sql(
        `INSERT INTO showcases (step_id, revision, launch) SELECT id, $3, $4 FROM steps WHERE ${HELD}
         ON CONFLICT (step_id) DO UPDATE SET revision = excluded.revision, launch = excluded.launch
         RETURNING step_id`,
        [stepId, epoch, JSON.stringify(revision), launch && JSON.stringify(launch)],
      );
      if (held.length === 0) throw new LeaseLostError(stepId);
      await sql('DELETE FROM artifacts WHERE step_id = $1', [stepId]);
      for (const { path, bytes } of files) {
        await sql('INSERT INTO artifacts VALUES ($1, $2, $3)', [stepId, path, bytes]);
      }
    });
  }

  async read(stepId: string, path: string): Promise<Buffer | null> {
    // No file has such a name, and PostgreSQL would refuse the question.
    if (path.includes('\0')) return null;
    const row = await this.database.source.manager.findOneBy(ArtifactRow, { stepId, path });
    return row?.bytes ?? null;
  }

  provenanceOf(stepId: string): Promise<Provenance | null> {
    return this.database.source.manager.findOneBy(ShowcaseRow, { stepId });
  }
}
