import { existsSync } from 'node:fs';
import { afterAll, describe, expect, it } from '@jest/globals';
import { Redis } from 'ioredis';
import pg from 'pg';
import { describeWith, startPostgres, startRedis, tempDir, until } from './index';

const dir = tempDir();

afterAll(() => {
  // Suites stop their servers here, and need the folders for that.
  expect(existsSync(dir)).toBe(true);
});

describe('until', () => {
  it('returns the first truthy value', async () => {
    const values = [null, 0, 'ready', 'later'];
    expect(await until(() => values.shift(), 'a value')).toBe('ready');
  });

  it('names what it waited for', async () => {
    await expect(until(() => false, 'the branch', 20)).rejects.toThrow('the branch');
  });
});

describe('startPostgres', () => {
  it('makes databases that share nothing', async () => {
    const server = await startPostgres();
    try {
      for (const url of await Promise.all([server.createDatabase(), server.createDatabase()])) {
        const client = new pg.Client(url);
        await client.connect();
        const created = await client.query('CREATE TABLE once ()').finally(() => client.end());
        expect(created.command).toBe('CREATE');
      }
    } finally {
      await server.stop();
    }
  });
});

describeWith(['redis'], 'startRedis', () => {
  it('serves until it is stopped', async () => {
    const server = await startRedis();
    const redis = new Redis(server.url, { retryStrategy: () => null }).on('error', () => undefined);
    expect(await redis.ping()).toBe('PONG');
    await server.stop();
    await expect(redis.ping()).rejects.toThrow();
  });
});
