import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Cluster, openCluster, SUPERUSER } from './cluster';
import { ensureServer, findServer, stopServer } from './server';

export interface LocalPostgres {
  url: string;
  stop(): Promise<void>;
}

/** "echelon" in ASCII, to stay clear of the application's own advisory locks. */
const OWNER_LOCK = 0x656368656c6f6en;
/** Time for the server to notice that an owner was killed just now. */
const OWNER_WAIT_MS = 2000;
const RELAUNCH_MS = 2000;
const LOCK_NOT_AVAILABLE = '55P03';

/**
 * Starts the private server whose files are in `dir`, creating them the first time. A server whose
 * owner was killed is adopted. One whose owner lives is refused, as either could stop it. One
 * that dies, as on a full disk, is started again at the same address as soon as that works.
 */
export async function startLocalPostgres(dir: string): Promise<LocalPostgres> {
  const root = resolve(dir);
  await mkdir(root, { recursive: true, mode: 0o700 }).catch((cause: Error) => {
    throw new Error(
      `Cannot make a folder for the private PostgreSQL (${cause.message}). ` +
        'Choose a data folder that you can write to, or set DATABASE_URL.',
      { cause },
    );
  });
  const cluster = await openCluster(root);
  let server = await ensureServer(cluster);
  const url = urlOf(cluster, server.port);
  let owner: pg.Client;
  let relaunching: Promise<void> | undefined;
  let stopped: Promise<void> | undefined;

  const own = async (): Promise<void> => {
    owner = (await becomeOwner(url, root)).once('end', relaunchSoon);
  };
  const relaunch = async (): Promise<void> => {
    server = await ensureServer(cluster, server.port);
    await own();
  };
  const relaunchSoon = (): void =>
    void sleep(RELAUNCH_MS, undefined, { ref: false }).then(() => {
      if (!stopped) relaunching = relaunch().catch(relaunchSoon);
    });
  const stop = async (): Promise<void> => {
    await relaunching;
    await stopServer(cluster, server.pid).finally(() => owner.end());
  };

  await own();
  return { url, stop: () => (stopped ??= stop()) };
}

export function hasLocalPostgres(dir: string): boolean {
  return existsSync(join(dir, 'cluster'));
}

/** For a short visit: joins the server if it is running, and then leaves it running. */
export async function reachLocalPostgres(dir: string): Promise<LocalPostgres> {
  const cluster = hasLocalPostgres(dir) ? await openCluster(resolve(dir)) : null;
  const server = cluster && (await findServer(cluster));
  if (!cluster || !server?.ready) return startLocalPostgres(dir);
  return { url: urlOf(cluster, server.port), stop: () => Promise.resolve() };
}

function urlOf({ password }: Cluster, port: number): string {
  return `postgres://${SUPERUSER}:${password}@127.0.0.1:${port}/postgres`;
}

/** Ownership is a session's lock, so it ends with the owning process, however that ends. */
async function becomeOwner(url: string, root: string): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString: url,
    ssl: false,
    lock_timeout: OWNER_WAIT_MS,
    connectionTimeoutMillis: 30_000,
  });
  // The server ends this session when it stops.
  client.on('error', () => undefined);
  try {
    await client.connect();
    await client.query('SELECT pg_advisory_lock($1)', [OWNER_LOCK]);
    return client;
  } catch (cause) {
    await client.end();
    throw new Error(
      cause instanceof pg.DatabaseError && cause.code === LOCK_NOT_AVAILABLE
        ? `Another Echelon process is using the database in ${root}. ` +
            'Stop it, or choose another folder with --data-dir.'
        : `Cannot connect to the private PostgreSQL in ${root} (${String(cause)}). ` +
            'Undo any change to its files, or move the folder away to start with no history.',
      { cause },
    );
  }
}
