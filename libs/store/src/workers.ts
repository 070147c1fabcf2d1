import { Injectable } from '@nestjs/common';
import { Raw } from 'typeorm';
import { Database } from './database';
import { WorkerRow } from './entities';

/** One service in one process, and what would keep it from working. */
export type Attestation = Omit<WorkerRow, 'expiresAt'>;

export const ATTESTATION_MS = 15_000;

@Injectable()
export class Workers {
  constructor(private readonly database: Database) {}

  async attest({ id, service, tiers, problems }: Attestation): Promise<void> {
    await this.database.sql(
      `INSERT INTO workers VALUES ($1, $2, $3, $4, now() + interval '${ATTESTATION_MS} milliseconds')
       ON CONFLICT (id) DO UPDATE SET problems = excluded.problems, expires_at = excluded.expires_at`,
      [id, service, JSON.stringify(tiers), JSON.stringify(problems)],
    );
  }

  /** Removes these, and those that died without a word. */
  async withdraw(ids: string[]): Promise<void> {
    await this.database.sql('DELETE FROM workers WHERE id = ANY($1) OR expires_at < now()', [ids]);
  }

  live(): Promise<Attestation[]> {
    return this.database.source.manager.find(WorkerRow, {
      select: { id: true, service: true, tiers: true, problems: true },
      where: { expiresAt: Raw((column) => `${column} > now()`) },
      order: { id: 'ASC' },
    });
  }
}
