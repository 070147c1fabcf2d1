// A backup is a folder: a manifest, and each table as gzipped COPY text. It needs no pg_dump, which
// the embedded PostgreSQL lacks, and it restores into any version of the server. Queues are left
// out, since the sweep sends every open step again.
import { createReadStream, createWriteStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { messageOf } from '@echelon/domain';
import pg from 'pg';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import type { QueryRunner } from 'typeorm';
import * as z from 'zod';
import { sourceAt, type Sql, sqlOn } from '../database/database';
import { migrateIn, MIGRATIONS } from '../database/schema';

const MANIFEST = 'manifest.json';

const manifestSchema = z.object({
  takenAt: z.string(),
  runs: z.int(),
  migrations: z.array(z.string()),
  tables: z.array(z.object({ name: z.string().regex(/^\w+$/), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.int() })),
});
export type Manifest = z.infer<typeof manifestSchema>;
type Table = Manifest['tables'][number];

/** A person can put this right: the message names the cause and the fix. */
export class BackupError extends Error {
  override readonly name = 'BackupError';
}

/** Writes one moment's state into an empty folder, while services go on. It migrates nothing. */
export function backUp(url: string, dir: string): Promise<Manifest> {
  return inTransaction(url, [], async (sql, client) => {
    await sql('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    await sql('SET LOCAL DateStyle = ISO');
    const takenAt = new Date().toISOString();
    const tables = await tablesOf(sql);
    if (!tables.some(({ name }) => name === 'runs')) {
      throw new BackupError('Echelon has never used this database. Check DATABASE_URL.');
    }
    for (const table of tables) {
      await pipeline(
        client.query(copyTo(`COPY ${describe(table)} TO STDOUT`)),
        createGzip({ level: 1 }),
        createWriteStream(fileOf(dir, table), { mode: 0o600, flush: true }),
      );
    }
    const [runs] = await sql<{ count: number }>('SELECT count(*) FROM runs');
    const migrations = await sql<{ name: string }>('SELECT name FROM migrations');
    const manifest: Manifest = {
      ...{ takenAt, runs: runs?.count ?? 0, tables },
      migrations: migrations.map(({ name }) => name),
      sequences: await sql(
        `SELECT sequencename AS name, last_value AS value FROM pg_sequences
         WHERE schemaname = current_schema AND last_value IS NOT NULL`,
      ),
    };
    await writeFile(join(dir, MANIFEST), JSON.stringify(manifest), { mode: 0o600, flush: true });
    return manifest;
  });
}

export async function readManifest(dir: string): Promise<Manifest> {
  const manifest = await readFile(join(dir, MANIFEST), 'utf8')
    .then((text) => manifestSchema.parse(JSON.parse(text)))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new BackupError(
        code === 'EACCES'
          ? `This user may not read ${dir}. Restore as the one who owns it, or change its owner.`
          : `${dir} has no readable ${MANIFEST}. Give a folder that \`echelon backup\` wrote.`,
      );
    });
  if (manifest.migrations.every((name) => MIGRATIONS.some((known) => known.name === name))) {
    return manifest;
  }
  throw new BackupError('A newer Echelon made this backup. Upgrade this one, and try again.');
}

/** All or nothing. The schema is the backup's own, and the next service to start upgrades it. */
export async function restore(url: string, dir: string, manifest: Manifest): Promise<void> {
  const migrations = MIGRATIONS.filter(({ name }) => manifest.migrations.includes(name));
  await inTransaction(url, migrations, async (sql, client, runner) => {
    if ((await tablesOf(sql)).length > 0) {
      throw new BackupError(
        'The database is not empty, and a restore overwrites nothing. Give a new --data-dir, or ' +
          'set DATABASE_URL to a new database, on which no service has started.',
      );
    }
    await migrateIn(runner);
    // Added again afterwards, so that tables load in any order and are still checked.
    const keys = await sql<{ drop: string; add: string }>(
      `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
         format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
           pg_get_constraintdef(oid)) AS add
       FROM pg_constraint WHERE contype = 'f' AND connamespace = to_regnamespace(current_schema)`,
    );
    for (const { drop } of keys) await sql(drop);
    for (const table of manifest.tables) {
      await sql(`TRUNCATE ${pg.escapeIdentifier(table.name)}`);
      const file = fileOf(dir, table);
      const target = client.query(copyFrom(`COPY ${describe(table)} FROM STDIN`));
      await pipeline(createReadStream(file), createGunzip(), target).catch((error: unknown) => {
        throw new BackupError(
          `Cannot load ${file} (${messageOf(error)}), so nothing was restored. Check that the ` +
            'backup was copied whole, or use another.',
        );
      });
    }
    for (const { add } of keys) await sql(add);
    for (const { name, value } of manifest.sequences) {
      await sql('SELECT setval(quote_ident($1), $2)', [name, value]);
    }
    await sql(`ANALYZE ${manifest.tables.map(({ name }) => pg.escapeIdentifier(name)).join()}`);
  });
}

async function inTransaction<T>(
  url: string,
  migrations: typeof MIGRATIONS,
  work: (sql: Sql, client: pg.Client, runner: QueryRunner) => Promise<T>,
): Promise<T> {
  const source = await sourceAt(url, migrations).initialize();
  try {
    return await source.transaction(async (manager) => {
      const runner = manager.queryRunner as QueryRunner;
      return work(sqlOn(runner), (await runner.connect()) as pg.Client, runner);
    });
  } finally {
    await source.destroy();
  }
}

function tablesOf(sql: Sql): Promise<Table[]> {
  return sql(
    `SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE relkind = 'r' AND relnamespace = to_regnamespace(current_schema)
       AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY relname ORDER BY relname`,
  );
}

function describe({ name, columns }: Table): string {
  return `${pg.escapeIdentifier(name)} (${columns.map(pg.escapeIdentifier).join()})`;
}

function fileOf(dir: string, { name }: Table): string {
  return join(dir, `${name}.copy.gz`);
}
