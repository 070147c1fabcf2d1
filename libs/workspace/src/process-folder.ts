import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readlink, realpath, stat, utimes } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { removeFolder } from './folders';
import { errorCode } from './git/errors';

export interface ProcessFolder {
  path: string;
  remove(): Promise<void>;
}

const NAME = /^(?<host>[0-9a-f]{8})-(?<pid>\d+)-(?<started>\d+)-\w{6}$/;
const STARTED = String(Math.round(performance.timeOrigin));
const TOUCH_EVERY_MS = 10 * 60_000;
const ABANDONED_AFTER_MS = 24 * 60 * 60_000;

/** Takes a private subfolder of a shared folder, and clears those that dead processes left. */
export async function claimProcessFolder(dir: string): Promise<ProcessFolder> {
  await mkdir(dir, { recursive: true });
  // A sandbox's rules name real paths.
  const parent = await realpath(dir);
  // Paths of one length let a cached setup move from one process to another.
  const pid = String(process.pid).padStart(7, '0');
  const path = await mkdtemp(join(parent, `${await hostId()}-${pid}-${STARTED}-`));

  const touch = (): void => void utimes(path, new Date(), new Date()).catch(() => undefined);
  const timer = setInterval(touch, TOUCH_EVERY_MS).unref();
  // No work waits for this, and what it fails to clear is tried again by the next process.
  const cleared = Promise.allSettled(
    (await readdir(parent)).map(async (name) => {
      if (await isAbandoned(join(parent, name))) await removeFolder(join(parent, name));
    }),
  );

  return {
    path,
    async remove() {
      clearInterval(timer);
      await Promise.all([cleared, removeFolder(path)]);
    },
  };
}

export async function inProcessFolder<T>(
  dir: string,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const folder = await claimProcessFolder(dir);
  try {
    return await work(folder.path);
  } finally {
    await folder.remove();
  }
}

/** Names the space in which this process's id means something. Each container has its own. */
async function hostId(): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 8);
}

/** Whether the process that claimed this folder is gone. */
export async function isAbandoned(path: string): Promise<boolean> {
  const owner = NAME.exec(basename(path))?.groups;
  if (!owner) return false;
  const stats = await stat(path).catch(() => null);
  if (!stats) return true;
  if (owner.host !== (await hostId())) return Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
  const pid = Number(owner.pid);
  return pid === process.pid ? owner.started !== STARTED : !isAlive(pid);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}
