import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openCluster } from '@echelon/local-postgres';
import { execa } from 'execa';

/** Puts an empty cluster where a private PostgreSQL will look for one. A copy is far quicker than initdb. */
export async function seedCluster(dir: string): Promise<void> {
  const shared = process.env.TEST_SHARED_DIR;
  if (!shared) throw new Error('Run the tests with the jest.config.js of this repository.');
  const [{ folder }] = await Promise.all([
    openCluster(shared),
    mkdir(dir, { recursive: true, mode: 0o700 }),
  ]);
  await execa('cp', ['-Rp', folder, dir]);
  // Tests kill processes, never the machine, so waiting for the disk would prove nothing.
  await appendFile(join(dir, 'cluster/data/postgresql.auto.conf'), 'fsync = off\n');
}
