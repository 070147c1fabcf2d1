import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '@echelon/settings';
import * as z from 'zod';

const loginSchema = z.object({ url: z.string(), token: z.string() });
export type Login = z.infer<typeof loginSchema>;

const fileIn = (dataDir: string): string => join(dataDir, 'login.json');

export function isLoggedIn(dataDir: string): boolean {
  return existsSync(fileIn(dataDir));
}

export function savedLogin(dataDir: string): Login | null {
  if (!isLoggedIn(dataDir)) return null;
  const path = fileIn(dataDir);
  try {
    return loginSchema.parse(JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, '')));
  } catch {
    // The cause could quote the token.
    throw new SetupError(
      `${path} cannot be read. Run \`echelon login URL\` or \`echelon logout\`.`,
    );
  }
}

export function saveLogin(dataDir: string, login: Login): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${fileIn(dataDir)}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(login)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, fileIn(dataDir));
}

/** Whether there was one. */
export function forgetLogin(dataDir: string): boolean {
  const existed = isLoggedIn(dataDir);
  rmSync(fileIn(dataDir), { force: true });
  return existed;
}
