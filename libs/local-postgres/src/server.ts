import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort from 'get-port';
import { spawnOnFolder } from './account';
import type { Cluster } from './cluster';

export interface Server {
  pid: number;
  port: number;
  ready: boolean;
}

const POLL_MS = 20;
/** Long enough for recovery after a crash. */
const START_LIMIT_MS = 120_000;
const STOP_LIMIT_MS = 30_000;

/** The port was taken meanwhile, or another server on these files is starting or dying. */
const PASSING_FAULT = /Address already in use|is still in use|lock file ".*" already exists/;

const SETTINGS = [
  'listen_addresses=127.0.0.1',
  // No socket file, whose path could be too long.
  'unix_socket_directories=',
  'max_connections=200',
  // Statements carry prompts and code, which do not belong in a log.
  'log_min_error_statement=panic',
  'log_checkpoints=off',
];

/** The cluster's server once it accepts connections, launched unless it is running already. */
export async function ensureServer(cluster: Cluster, port?: number): Promise<Server> {
  const deadline = Date.now() + START_LIMIT_MS;
  let launched: ChildProcess | undefined;
  while (Date.now() < deadline) {
    const server = await findServer(cluster);
    if (server?.ready) return server;
    if (launched && (launched.exitCode ?? launched.signalCode) !== null) {
      if (!server && !PASSING_FAULT.test(await readFile(cluster.logFile, 'utf8'))) break;
      launched = undefined;
      await sleep(10 * POLL_MS);
    } else if (!server && !launched) {
      launched = await launch(cluster, port ?? (await getPort({ host: '127.0.0.1' })));
    }
    await sleep(POLL_MS);
  }

  launched?.kill('SIGQUIT');
  const log = await readFile(cluster.logFile, 'utf8').catch(() => '');
  throw new Error(
    'The private PostgreSQL did not start. Fix what it reports below, or set DATABASE_URL to a ' +
      `server of your own. From ${cluster.logFile}:\n${log.trim().split('\n').slice(-8).join('\n')}`,
  );
}

/** A fast shutdown and, if that hangs, an immediate one. Neither loses a commit. */
export async function stopServer(cluster: Cluster, pid: number): Promise<void> {
  for (const signal of ['SIGINT', 'SIGQUIT']) {
    if (await isServer(cluster, pid)) signalUnlessGone(pid, signal);
    const deadline = Date.now() + STOP_LIMIT_MS;
    while (Date.now() < deadline) {
      if (!(await isServer(cluster, pid))) return;
      await sleep(POLL_MS);
    }
  }
  throw new Error(`The private PostgreSQL did not stop. End it with \`kill -9 ${pid}\`.`);
}

function signalUnlessGone(pid: number, signal: string): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

async function launch(cluster: Cluster, port: number): Promise<ChildProcess> {
  // PostgreSQL would trust a stale file whose process id has been reused. Without the file, its
  // shared memory still keeps two servers off the same data.
  await rm(pidFile(cluster), { force: true });
  const settings = [...SETTINGS, `port=${port}`, `cluster_name=${cluster.name}`];
  const log = await open(cluster.logFile, 'w', 0o600);
  try {
    const child = spawnOnFolder(
      join(cluster.bin, 'postgres'),
      (path) => ['-D', `${path}/data`, ...settings.flatMap((setting) => ['-c', setting])],
      { folder: cluster.folder, account: cluster.account, output: log.fd },
    );
    await once(child, 'spawn');
    child.unref();
    return child;
  } finally {
    await log.close();
  }
}

export async function findServer(cluster: Cluster): Promise<Server | null> {
  const lines = (await readFile(pidFile(cluster), 'utf8').catch(() => '')).split('\n');
  const pid = Number(lines[0]);
  if (!(pid > 0 && (await isServer(cluster, pid)))) return null;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

async function isServer(cluster: Cluster, pid: number): Promise<boolean> {
  const commandLine =
    process.platform === 'linux'
      ? await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')
      : (await execa('ps', ['-ww', '-o', 'command=', '-p', `${pid}`], { reject: false })).stdout;
  return commandLine.split(/[\0\s]/).includes(`cluster_name=${cluster.name}`);
}

function pidFile(cluster: Cluster): string {
  return join(cluster.folder, 'data', 'postmaster.pid');
}
