import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { execa } from 'execa';

/** Whom PostgreSQL's programs run as. Empty for the current user. */
export interface Account {
  uid?: number;
  gid?: number;
}

/** None of the user's PG* settings or keys. macOS's server also refuses to start with no locale. */
export const SERVER_ENV = { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC' };

const NOBODY = 65534;

/** PostgreSQL refuses to run as root, so root borrows an unprivileged account. */
export async function serverAccount(): Promise<Account> {
  if (process.getuid?.() !== 0) return {};
  const id = async (flag: string): Promise<number> => {
    const { failed, stdout } = await execa('id', [flag, 'postgres'], { reject: false });
    return failed ? NOBODY : Number(stdout);
  };
  const [uid, gid] = await Promise.all([id('-u'), id('-g')]);
  return { uid, gid };
}

/**
 * Starts a program on `folder`, in a session of its own, out of reach of the terminal's Ctrl-C.
 * A borrowed account may be unable to enter the folder's parents, such as root's home. On Linux
 * it inherits the open folder and names it through /proc, which does not pass through them.
 */
export function spawnOnFolder(
  program: string,
  args: (folder: string) => string[],
  { folder, account, output }: { folder: string; account: Account; output: number | 'pipe' },
): ChildProcess {
  const inherits = account.uid !== undefined && process.platform === 'linux';
  const descriptor = openSync(folder, 'r');
  try {
    return spawn(program, args(inherits ? '/proc/self/fd/3' : folder), {
      ...account,
      cwd: '/',
      env: SERVER_ENV,
      detached: true,
      stdio: ['ignore', output, output, descriptor],
    });
  } finally {
    closeSync(descriptor);
  }
}
