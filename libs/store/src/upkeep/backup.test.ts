import { randomBytes } from 'node:crypto';
import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { startPostgres, tempDir } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { sourceAt } from '../database/database';
import { MIGRATIONS } from '../database/schema';
import {
  backUp,
  Database,
  Packs,
  readManifest,
  restore,
  SCHEMA_VERSION,
  schemaVersionOf,
} from '..';

const SUMMARY = JSON.stringify({ z: '\0\ud800\t\n\\.\u2028é', a: 1 });
const addRun = (sql) =>
  sql(
    `INSERT INTO runs (id, seq, status, summary, request_hash)
     VALUES (gen_random_uuid(), 0, 'failed', $1, '') RETURNING number`,
    [SUMMARY],
  );

let postgres;
beforeAll(async () => (postgres = await startPostgres()));
afterAll(() => postgres.stop());

async function backupOf(fill) {
  const [dir, database] = [tempDir(), await Database.open(await postgres.createDatabase())];
  await fill(database);
  await backUp(database.url, dir).finally(() => database.close());
  return dir;
}
const restoreInto = async (url, dir) => restore(url, dir, await readManifest(dir));

it("restores an older build's backup byte for byte, and upgrades it", async () => {
  const [dir, bytes] = [tempDir(), randomBytes(5_000_000)];
  const [from, to] = [await postgres.createDatabase(), await postgres.createDatabase()];
  const older = await sourceAt(from, MIGRATIONS.slice(0, 1)).initialize();
  await older.runMigrations();
  await addRun((...args) => older.query(...args));
  await older.query("INSERT INTO packs VALUES ('k', '{}')");
  await older.query("INSERT INTO pack_pieces VALUES ('k', 0, $1)", [bytes]);
  await older.destroy();

  expect(await backUp(from, dir)).toMatchObject({ runs: 1, migrations: [MIGRATIONS[0].name] });
  await restoreInto(to, dir);

  const database = await Database.open(to);
  const pieces = [];
  for await (const piece of new Packs(database).read(['k'])) pieces.push(piece.bytes);
  expect(Buffer.concat(pieces).equals(bytes)).toBe(true);
  expect(await database.sql('SELECT summary::text FROM runs')).toEqual([{ summary: SUMMARY }]);
  expect(await addRun(database.sql)).toEqual([{ number: 2 }]);
  expect(await schemaVersionOf(database.sql)).toBe(SCHEMA_VERSION);
  const { upQueries } = await database.source.driver.createSchemaBuilder().log();
  expect(upQueries).toEqual([]);
  await database.close();
});

it('restores nothing of a backup that was cut short, and never over a database', async () => {
  const [whole, cut] = [await backupOf(({ sql }) => addRun(sql)), await backupOf(() => null)];
  const file = join(cut, 'steps.copy.gz');
  truncateSync(file, statSync(file).size - 4);
  const url = await postgres.createDatabase();

  await expect(restoreInto(url, cut)).rejects.toThrow(`Cannot load ${file}`);
  await restoreInto(url, whole);
  await expect(restoreInto(url, whole)).rejects.toThrow('is not empty');
});

it("refuses a newer build's backup, and a folder that is none", async () => {
  const dir = await backupOf(({ sql }) =>
    sql("INSERT INTO migrations (timestamp, name) VALUES (1999, 'Future1999')"),
  );

  await expect(readManifest(dir)).rejects.toThrow('A newer Echelon');
  await expect(readManifest(tempDir())).rejects.toThrow('no readable manifest.json');
});
