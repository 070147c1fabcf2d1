import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocalPostgres, type LocalPostgres } from '@echelon/local-postgres';
import pg from 'pg';
import { seedCluster } from './cluster';
import { hasDocker, startContainer } from './docker';

export interface TestPostgres {
  url: string;
  /** The URL of a new, empty database on this server. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

/** A real server of the caller's own: in a container where Docker runs, or else a local one. */
export async function startPostgres(): Promise<TestPostgres> {
  const server = await (hasDocker() ? inContainer() : onThisMachine());
  return {
    ...server,
    async createDatabase() {
      const name = `test_${randomBytes(6).toString('hex')}`;
      await execute(server.url, `CREATE DATABASE ${name}`);
      return new URL(`/${name}`, server.url).href;
    },
  };
}

async function inContainer(): Promise<LocalPostgres> {
  const password = randomBytes(12).toString('hex');
  const { address, stop } = await startContainer({
    image: 'postgres:17-alpine',
    port: 5432,
    env: { POSTGRES_PASSWORD: password },
    command: ['postgres', '-c', 'max_connections=200', '-c', 'fsync=off'],
    // The image runs a temporary server first.
    ready: 'database system is ready to accept connections',
    times: 2,
  });
  return { url: `postgres://postgres:${password}@${address}/postgres`, stop };
}

async function onThisMachine(): Promise<LocalPostgres> {
  const dir = await mkdtemp(join(tmpdir(), 'echelon-test-postgres-'));
  await seedCluster(dir);
  const server = await startLocalPostgres(dir);
  return {
    url: server.url,
    async stop() {
      await server.stop();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

async function execute(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}
