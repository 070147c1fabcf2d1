import { copyFile, mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../folders';

/** The private folders of one command. */
export interface Scratch {
  dir: string;
  home: string;
  tmp: string;
  commandFile: string;
}

/**
 * Runs the command of the scratch folder that HOME lies in. Coming from a file, it needs no quoting
 * and has no length limit. TMPDIR is set this late because the runtime overwrites it.
 */
export const RUN_COMMAND = 'export TMPDIR="${HOME%/*}/tmp"; eval "$(<"${HOME%/*}/command")"';

export async function withScratch<Result>(
  command: string,
  use: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  return withTempFolder(async (dir) => {
    const scratch = {
      dir,
      home: join(dir, 'home'),
      tmp: join(dir, 'tmp'),
      commandFile: join(dir, 'command'),
    };
    await Promise.all([
      mkdir(scratch.home),
      mkdir(scratch.tmp),
      writeFile(scratch.commandFile, command),
    ]);
    // asdf and mise look in HOME for the default version of each tool.
    await copyFile(join(homedir(), '.tool-versions'), join(scratch.home, '.tool-versions')).catch(
      () => undefined,
    );
    return use(scratch);
  });
}

export async function withTempFolder<Result>(
  use: (dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = await makeTempFolder();
  try {
    return await use(dir);
  } finally {
    await removeTempFolder(dir);
  }
}

/** Sockets are made in it, so its path must be short, and free of what socat would need quoted. */
export async function makeTempFolder(): Promise<string> {
  const preferred = await realpath(tmpdir()).catch(() => '');
  const parent = /^[\w./-]{1,50}$/.test(preferred) ? preferred : await realpath('/tmp');
  return mkdtemp(join(parent, 'echelon-'));
}

/** What resists is not worth a command's result. */
export function removeTempFolder(dir: string): Promise<void> {
  return removeFolder(dir).catch(() => undefined);
}
