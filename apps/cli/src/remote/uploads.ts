// Where each run that was uploaded from here came from. A run's own `repo` is never trusted for that:
// whoever submitted the run chose it, on whatever machine.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const fileOf = (dataDir: string, runId: string): string =>
  join(dataDir, 'uploads', `${encodeURIComponent(runId)}.path`);

export async function noteUpload(dataDir: string, runId: string, repo: string): Promise<void> {
  const file = fileOf(dataDir, runId);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, repo);
}

/** Null if the run was not uploaded from this data folder. */
export async function uploadedFrom(dataDir: string, runId: string): Promise<string | null> {
  const file = fileOf(dataDir, runId);
  return existsSync(file) ? readFile(file, 'utf8') : null;
}
