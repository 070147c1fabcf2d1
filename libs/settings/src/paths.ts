import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds the private database, the token, the config file and the workspaces. */
export function dataDirFrom(flag: string | undefined, env: NodeJS.ProcessEnv): string {
  const dataHome = env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
  return resolve(flag || env.ECHELON_DATA_DIR || join(dataHome, 'echelon'));
}

export function postgresDirIn(dataDir: string): string {
  return join(dataDir, 'postgres');
}

export function workspacesDirIn(dataDir: string): string {
  return join(dataDir, 'workspaces');
}
