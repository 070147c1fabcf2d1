import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** ECHELON_TOKEN, or else the token in the data folder, which is made on first use. */
export function tokenFrom(dataDir: string, env: NodeJS.ProcessEnv): string {
  return env.ECHELON_TOKEN?.trim() || randomKeptIn(dataDir, 'token');
}

/** A random text in a file that only its owner can read. It is made on first use. */
export function randomKeptIn(dataDir: string, name: string): string {
  const path = join(dataDir, name);
  if (!existsSync(path)) create(dataDir, path);
  return readFileSync(path, 'utf8').trim();
}

// Linked into place whole, so that processes starting together all read the same token.
function create(dataDir: string, path: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}
