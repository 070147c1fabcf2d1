import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Gives its path in the data folder. */
export async function saveBundle(bundle: Blob, name: string, dataDir: string): Promise<string> {
  const path = join(dataDir, 'bundles', `${encodeURIComponent(name)}.bundle`);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, bundle.stream());
  return path;
}
