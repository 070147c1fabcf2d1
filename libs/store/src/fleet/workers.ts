import {
  type Attestation,
  ATTESTATION_MS,
  attestedQueues,
  type Candidate,
  type Capacity,
  capacityOf,
  type Fleet,
  type Holding,
  PLAIN,
  RENEWAL_MS,
  type StoredAttestation,
  type Warmth,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { HAS_STOPPED } from './pulse';

/** True for a row of `workers` that may take the row of `steps` now. */
export const MAY_TAKE = `workers.service = steps.service AND workers.expires_at > now()
  AND coalesce(steps.tier, '${PLAIN}') = ANY(workers.attested)`;

/** One that died without a word is still shown for a while, as the reason for what is missing. */
const FORGOTTEN = "expires_at < now() - interval '1 minute'";

@Injectable()
export class Workers {
  constructor(private readonly database: Database) {}

  /** `warmth` is for a new row. After that, only `warm` changes it. */
  async attest(attestation: Attestation, warmth: Warmth): Promise<void> {
    const { id, service, tiers, slots, defects, toolchains } = attestation;
    const attested = attestedQueues(attestation).map(({ tier }) => tier ?? PLAIN);
    await this.database.sql(
      `INSERT INTO workers (id, service, slots, attested, tiers, defects, toolchains, warmth, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, now() + interval '${ATTESTATION_MS} milliseconds')
       ON CONFLICT (id) DO UPDATE SET attested = excluded.attested, defects = excluded.defects,
         toolchains = excluded.toolchains, expires_at = excluded.expires_at`,
      [
        ...[id, service, slots, attested],
        ...[tiers, defects, toolchains, warmth].map((value) => JSON.stringify(value)),
      ],
    );
  }

  async warm(ids: string[], warmth: Warmth): Promise<void> {
    await this.database.sql('UPDATE workers SET warmth = $2 WHERE id = ANY($1)', [
      ids,
      JSON.stringify(warmth),
    ]);
  }

  /** Removes these, and those that died long ago. */
  async withdraw(ids: string[]): Promise<void> {
    await this.database.sql(`DELETE FROM workers WHERE id = ANY($1) OR ${FORGOTTEN}`, [ids]);
  }

  /** The current ones, and those that have just expired. */
  attestations(): Promise<StoredAttestation[]> {
    return this.database.sql(
      `SELECT id, service, tiers, slots, defects, toolchains,
         extract(epoch FROM expires_at - now())::float8 * 1000 AS "expiresInMs"
       FROM workers WHERE NOT ${FORGOTTEN} ORDER BY id`,
    );
  }

  /** Whether some expired in a sleep or an outage, and have had no turn to renew since it ended. */
  async areCatchingUp(): Promise<boolean> {
    const rows = await this.database.sql(
      `SELECT FROM workers, (
         SELECT began_at FROM lapses WHERE ended_at > now() - interval '${RENEWAL_MS} milliseconds'
         UNION ALL SELECT at FROM pulse WHERE ${HAS_STOPPED}
       ) AS lapse WHERE expires_at BETWEEN began_at AND now()`,
    );
    return rows.length > 0;
  }

  async fleet(): Promise<Fleet> {
    const holdings = await this.database.sql<Holding>(
      `SELECT worker_id AS "workerId", service, tier, count(*) AS steps FROM steps
       WHERE state = 'open' AND lease_until > now() GROUP BY worker_id, service, tier`,
    );
    return { workers: await this.attestations(), holdings };
  }

  /** For each queue, its attested slots and the steps that are held now. */
  async capacity(): Promise<Capacity[]> {
    return capacityOf(await this.fleet());
  }

  /** All who may take this step, its holder included. */
  candidates(stepId: string): Promise<Candidate[]> {
    return this.database.sql(
      `SELECT workers.id, warmth, slots, (
         SELECT count(*) FROM steps AS held
         WHERE held.state = 'open' AND held.lease_until > now() AND held.worker_id = workers.id
           AND held.tier IS NOT DISTINCT FROM steps.tier AND held.id <> steps.id
       ) AS busy
       FROM steps JOIN workers ON ${MAY_TAKE} WHERE steps.id = $1 ORDER BY workers.id`,
      [stepId],
    );
  }
}
