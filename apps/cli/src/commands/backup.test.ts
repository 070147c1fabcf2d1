import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '@echelon/settings';
import { freePort, startPostgres, tempDir } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect, it, jest } from '@jest/globals';
import { backup } from './backup';

let postgres;
beforeAll(async () => (postgres = await startPostgres()));
afterAll(() => postgres.stop());
afterEach(() => jest.restoreAllMocks());

it('gives the cause and the fix when the database is down, and leaves no folder', async () => {
  const DATABASE_URL = `postgres://echelon@127.0.0.1:${await freePort()}/echelon`;
  jest.replaceProperty(process, 'env', { DATABASE_URL });
  const backups = tempDir();

  const failure = backup(join(backups, 'monday'), { dataDir: tempDir() });

  await expect(failure).rejects.toThrow(SetupError);
  await expect(failure).rejects.toThrow(/Cannot use the database: .*ECONNREFUSED.*DATABASE_URL/);
  expect(readdirSync(backups)).toEqual([]);
});

it.each(['pathname', 'username'])('says so when the server has no such %s', async (part) => {
  const url = new URL(postgres.url);
  url[part] = 'no_such_one';
  jest.replaceProperty(process, 'env', { DATABASE_URL: url.href });

  const failure = backup(join(tempDir(), 'monday'), { dataDir: tempDir() });

  await expect(failure).rejects.toThrow(/Cannot use the database: .*no_such_one.*DATABASE_URL/);
});
