import { existsSync } from 'node:fs';
import * as fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { serverAccount } from './account';
import { createCluster, openCluster } from './cluster';
import { embeddedBinaries, makeSymlinks } from './embedded';
import { startLocalPostgres, type LocalPostgres } from './index';
import { ensureServer } from './server';

let parent: string;
let dir: string;
const started: LocalPostgres[] = [];

async function start(where = dir): Promise<LocalPostgres> {
  const server = await startLocalPostgres(where);
  started.push(server);
  return server;
}

async function query(url: string, sql: string): Promise<unknown> {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query({ text: sql, rowMode: 'array' })).rows[0]?.[0];
  } finally {
    await client.end();
  }
}

const pidFile = () => join(dir, 'cluster/data/postmaster.pid');
const serverPid = async () => parseInt(await fs.readFile(pidFile(), 'utf8'));

beforeAll(async () => {
  // mkdtemp's mode is 0700, which shuts out the account that root runs the server as.
  parent = await fs.mkdtemp(join(tmpdir(), 'echelon-test-'));
  dir = join(parent, "it's a long name ".repeat(10), 'postgres');
  await fs.mkdir(join(dir, 'draft-interrupted/data'), { recursive: true });
  const server = await startLocalPostgres(dir);
  await query(server.url, "CREATE TABLE kept AS SELECT 'żółw' AS word");
  await server.stop();
});
afterEach(() => Promise.all(started.splice(0).map((server) => server.stop())));
afterAll(() => fs.rm(parent, { recursive: true, force: true }));

describe('the private PostgreSQL', () => {
  it('keeps its data over a restart, with the promised settings', async () => {
    const { url } = await start();

    expect(await query(url, 'SELECT word FROM kept')).toBe('żółw');
    expect(await query(url, 'SHOW listen_addresses')).toBe('127.0.0.1');
    expect(await query(url, 'SHOW server_encoding')).toBe('UTF8');
    expect(await query(url, 'SHOW fsync')).toBe('on');
    expect(await query(url, 'SHOW max_connections')).toBe('200');
  });

  it('needs its password, which it keeps private', async () => {
    const wrong = new URL((await start()).url);
    wrong.password = 'wrong';

    await expect(query(wrong.href, 'SELECT 1')).rejects.toThrow('password authentication failed');
    expect((await fs.stat(join(dir, 'cluster/password'))).mode & 0o777).toBe(0o600);
  });

  it("leaves its parent's permissions alone, and clears an interrupted first start", async () => {
    expect((await fs.stat(parent)).mode & 0o777).toBe(0o700);
    expect((await fs.readdir(dir)).sort()).toEqual(['cluster', 'postgres.log']);
  });

  it("leads a process group of its own, out of Ctrl-C's reach", async () => {
    await start();
    expect(process.kill(-(await serverPid()), 0)).toBe(true);
  });

  it('adopts a server that has no owner, and stops it', async () => {
    const orphan = await ensureServer(await openCluster(dir));

    const server = await start();

    expect(await serverPid()).toBe(orphan.pid);
    await server.stop();
    expect(existsSync(pidFile())).toBe(false);
  });

  it('lets only one of two starts own it', async () => {
    const results = await Promise.allSettled([start(), start()]);

    const refusals = results.flatMap((result) => ('reason' in result ? [`${result.reason}`] : []));
    expect(refusals).toEqual([expect.stringContaining('Another Echelon process')]);
    expect(await query(started[0]!.url, 'SELECT 1')).toBe(1);
  });

  it('recovers its commits after the server is killed', async () => {
    await query((await start()).url, 'CREATE TABLE late AS SELECT 7 AS n');
    process.kill(await serverPid(), 'SIGKILL');
    await started.pop()?.stop();

    expect(await query((await start()).url, 'SELECT n FROM late')).toBe(7);
  });

  it('starts a server that has died again, at the same address and still its own', async () => {
    const { url } = await start();
    const first = await serverPid();

    process.kill(first, 'SIGQUIT');

    const owners = "SELECT count(*)::int FROM pg_locks WHERE locktype = 'advisory'";
    while ((await serverPid().catch(() => first)) === first) await sleep(50);
    while (!(await query(url, owners).catch(() => 0))) await sleep(50);
    expect(await query(url, 'SELECT word FROM kept')).toBe('żółw');
  });

  it.each([
    { kind: 'empty', content: '' },
    { kind: "another process's", content: `${process.pid}\n/\n0\n5\n\n\n\nready\n` },
  ])('starts over a postmaster.pid that is $kind', async ({ content }) => {
    await fs.writeFile(pidFile(), content);
    expect(await query((await start()).url, 'SELECT 1')).toBe(1);
  });

  it.each([
    { file: 'PG_VERSION', content: '99\n', error: /made by PostgreSQL 99.*install postgresql.99/ },
    { file: 'postgresql.auto.conf', content: 'bogus = 1\n', error: /did not start[^]*"bogus"/ },
  ])('names the cause when $file is wrong', async ({ file, content, error }) => {
    const path = join(dir, 'cluster/data', file);
    const original = await fs.readFile(path);
    await fs.writeFile(path, content);

    await expect(start().finally(() => fs.writeFile(path, original))).rejects.toThrow(error);
  });

  it('names the fix when its folder cannot be made', async () => {
    await expect(start(join(dir, 'postgres.log', 'below'))).rejects.toThrow('Choose a data folder');
  });
});

describe('the embedded build', () => {
  it('runs a folder that it made, whatever else is installed', async () => {
    const root = await fs.mkdtemp(join(parent, 'embedded-'));
    const account = await serverAccount();
    for await (const bin of embeddedBinaries(account)) {
      // Root may get a second candidate, where its borrowed account cannot reach the first.
      await createCluster(root, bin, account).catch(() => undefined);
      if (existsSync(join(root, 'cluster'))) break;
    }
    expect(await fs.readdir(root)).toEqual(['cluster']);

    expect(await query((await start(root)).url, 'SHOW server_version')).toMatch(/^18\./);
  });

  it('gets its symlinks without the install script', async () => {
    const root = await fs.mkdtemp(join(parent, 'package-'));
    const link = { source: 'native/libpq.so.5.18', target: 'native/libpq.so.5' };
    await fs.mkdir(join(root, 'native'));
    await fs.writeFile(join(root, 'native/pg-symlinks.json'), JSON.stringify([link]));

    await makeSymlinks(root);

    expect(await fs.readlink(join(root, link.target))).toBe('libpq.so.5.18');
  });
});
