import { startPostgres } from '@echelon/testing';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import pg from 'pg';
import { Database, NewerSchemaError, SCHEMA_VERSION, schemaVersionOf } from '..';

let postgres;
beforeAll(async () => (postgres = await startPostgres()));
afterAll(() => postgres.stop());

it('applies nothing if a migration fails, and all of them at the next start', async () => {
  const url = await postgres.createDatabase();
  const client = new pg.Client(url);
  await client.connect();
  await client.query('CREATE TABLE priorities ()');

  await expect(Database.open(url)).rejects.toThrow('"priorities" already exists');

  const tables = await client.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  expect(tables.rows).toEqual([{ tablename: 'priorities' }]);
  await client.query('DROP TABLE priorities').finally(() => client.end());
  const database = await Database.open(url);
  expect(await schemaVersionOf(database.sql)).toBe(SCHEMA_VERSION);
  await database.close();
});

it('refuses a schema from a newer build, and names both versions', async () => {
  const url = await postgres.createDatabase();
  const older = await Database.open(url);
  await older.sql("INSERT INTO migrations (timestamp, name) VALUES (1999, 'Future1999')");

  const refusal = await Database.open(url).catch((error) => error);

  expect(refusal).toBeInstanceOf(NewerSchemaError);
  expect(refusal.message).toContain(`${SCHEMA_VERSION + 1}, and this build's is ${SCHEMA_VERSION}`);
  expect(await schemaVersionOf(older.sql)).toBe(SCHEMA_VERSION + 1);
  await older.close();
});
