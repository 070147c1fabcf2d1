import { MigrationExecutor, type QueryRunner } from 'typeorm';
import { Initial1799020800000 } from '../migrations/1799020800000-initial';
import { Calls1799107200000 } from '../migrations/1799107200000-calls';
import { Pulse1799107200100 } from '../migrations/1799107200100-pulse';
import { Fleet1799107200200 } from '../migrations/1799107200200-fleet';
import { Webhooks1799107200210 } from '../migrations/1799107200210-webhooks';
import { Ages1799107200300 } from '../migrations/1799107200300-ages';
import { Downtime1799107200301 } from '../migrations/1799107200301-downtime';
import { Priorities1799107200400 } from '../migrations/1799107200400-priorities';
import { Beats1799107200410 } from '../migrations/1799107200410-beats';
import { Tokens1799107200500 } from '../migrations/1799107200500-tokens';
import type { Sql } from './database';

// prettier-ignore
export const MIGRATIONS = [
  Initial1799020800000,
  Calls1799107200000,
  Pulse1799107200100,
  Fleet1799107200200,
  Webhooks1799107200210,
  Ages1799107200300,
  Downtime1799107200301,
  Priorities1799107200400,
  Beats1799107200410,
  Tokens1799107200500,
];

/** The number of migrations. None is ever removed, so a later build never has a lower one. */
export const SCHEMA_VERSION = MIGRATIONS.length;

const MIGRATION_LOCK = 0x6563_6865;

/** An open step's task has the older build's shape. Once it has stopped, the scheduler opens another. */
const HAND_ON_STEPS = `UPDATE steps SET state = 'reported', outcome = '{"type":"stopped"}',
  lease_until = NULL, worker_id = NULL WHERE state = 'open'`;

export class NewerSchemaError extends Error {
  override readonly name = 'NewerSchemaError';

  constructor(version: number) {
    super(
      `A newer Echelon has upgraded this database: its schema is version ${version}, and this ` +
        `build's is ${SCHEMA_VERSION}. Upgrade this one too, or restore a backup from before that.`,
    );
  }
}

/** The database's version. It passes `SCHEMA_VERSION` if a newer build has started on it. */
export async function schemaVersionOf(sql: Sql): Promise<number> {
  const [row] = await sql<{ count: number }>('SELECT count(*) FROM migrations');
  return row?.count ?? 0;
}

/**
 * Applies all that are missing or none. Services that start together take turns: the lock and the
 * migrations share one transaction, so neither can outlast the other.
 */
export async function migrateIn(transaction: QueryRunner): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
  const executor = new MigrationExecutor(transaction.dataSource, transaction);
  const applied = await executor.getExecutedMigrations();
  const known = new Set(MIGRATIONS.map(({ name }) => name));
  if (applied.some(({ name }) => !known.has(name))) throw new NewerSchemaError(applied.length);
  const upgrades = await executor.executePendingMigrations();
  if (applied.length > 0 && upgrades.length > 0) await transaction.query(HAND_ON_STEPS);
}
