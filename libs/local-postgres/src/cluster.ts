import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { serverAccount, spawnOnFolder, type Account } from './account';
import { findBinaries } from './binaries';

export const SUPERUSER = 'echelon';

const DRAFT_PREFIX = 'draft-';

export interface Cluster {
  /** Holds `data` and `password`, and belongs to `account`. */
  folder: string;
  /** On the server's command line, to tell it from a process that has reused its id. */
  name: string;
  logFile: string;
  password: string;
  bin: string;
  account: Account;
}

/** Finds or creates the cluster under `root`, and binaries that can run it. */
export async function openCluster(root: string): Promise<Cluster> {
  const folder = join(root, 'cluster');
  const account = await serverAccount();
  if (!existsSync(folder)) await createCluster(root, await findBinaries(account), account);
  await removeDrafts(root);

  const read = (file: string): Promise<string> =>
    readFile(join(folder, file), 'utf8').catch((cause: Error) => {
      throw new Error(
        `Cannot read the private PostgreSQL's files (${cause.message}). Run Echelon as the user ` +
          `who made them, restore them, or move ${root} away to start with no history.`,
        { cause },
      );
    });
  const password = (await read('password')).trim();
  const bin = await findBinaries(account, Number(await read('data/PG_VERSION')));
  await handOver(folder, account);
  const name = `echelon-${(await stat(folder, { bigint: true })).ino}`;
  return { folder, name, logFile: join(root, 'postgres.log'), password, bin, account };
}

/** Works in a draft and renames it, so that a cluster is whole or absent. */
export async function createCluster(root: string, bin: string, account: Account): Promise<void> {
  const folder = join(root, 'cluster');
  try {
    const draft = await mkdtemp(join(root, DRAFT_PREFIX));
    const password = randomBytes(24).toString('hex');
    await writeFile(join(draft, 'password'), password, { mode: 0o600, flush: true });
    await handOver(draft, account);
    await initdb(draft, bin, account);
    await rename(draft, folder);
  } catch (cause) {
    // Another process got there first.
    if (existsSync(folder)) return;
    await removeDrafts(root);
    throw new Error(
      `Cannot create the private PostgreSQL in ${root}. Choose a data folder on a local disk ` +
        `with free space that you can write to, or set DATABASE_URL.\n${String(cause)}`,
      { cause },
    );
  }
}

async function initdb(folder: string, bin: string, account: Account): Promise<void> {
  const child = spawnOnFolder(
    join(bin, 'initdb'),
    (path) => [
      `--pgdata=${path}/data`,
      `--pwfile=${path}/password`,
      `--username=${SUPERUSER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ],
    { folder, account, output: 'pipe' },
  );
  let complaints = '';
  child.stdout?.resume();
  child.stderr?.on('data', (chunk: Buffer) => (complaints += chunk.toString()));
  await once(child, 'close');
  if (child.exitCode !== 0) throw new Error(`initdb failed: ${complaints.trim()}`);
}

async function handOver(folder: string, { uid, gid }: Account): Promise<void> {
  if (uid === undefined || (await stat(folder)).uid === uid) return;
  await execa('chown', ['-RP', `${uid}:${gid}`, folder]);
}

/** An interrupted start's initdb may still be writing to its draft; a later start removes that. */
async function removeDrafts(root: string): Promise<void> {
  const drafts = (await readdir(root)).filter((name) => name.startsWith(DRAFT_PREFIX));
  await Promise.allSettled(drafts.map((name) => rm(join(root, name), { recursive: true })));
}
