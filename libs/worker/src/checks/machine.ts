// Each check gives what is wrong, with its cause and its fix, or null.
import { statfs } from 'node:fs/promises';
import { type Defect, messageOf } from '@echelon/domain';
import { isolatedGit, type Sandbox, TOOLCHAINS } from '@echelon/workspace';
import which from 'which';

/** Before this, git cannot be kept from the user's own settings. No flag may need a newer one. */
const OLDEST_GIT = { major: 2, minor: 32 };
const GIT_ANSWER_MS = 5000;
const MB = 1024 * 1024;

export async function checkGit(git = isolatedGit()): Promise<Defect | null> {
  try {
    const said = await git.line(['version'], { timeoutMs: GIT_ANSWER_MS });
    const [major = 0, minor = 0] = said.match(/\d+/g)?.map(Number) ?? [];
    if ((major - OLDEST_GIT.major || minor - OLDEST_GIT.minor) >= 0) return null;
    const oldest = `${OLDEST_GIT.major}.${OLDEST_GIT.minor}`;
    return { check: 'git', message: `"${said}" is too old. Install git ${oldest} or later.` };
  } catch (error) {
    return { check: 'git', message: messageOf(error) };
  }
}

export async function checkSandbox(sandbox: Sandbox): Promise<Defect | null> {
  const message = await sandbox.problem();
  return message === null ? null : { check: 'sandbox', message };
}

export async function checkDisk(dir: string, minFreeMb: number): Promise<Defect | null> {
  try {
    const { bavail, bsize } = await statfs(dir);
    if (bavail * bsize >= minFreeMb * MB) return null;
    const message =
      `The disk of ${dir} has less than ${minFreeMb} MB free. Free some space, move the folder ` +
      'with --data-dir, or lower workers.minFreeDiskMb in the config file.';
    return { check: 'disk', message };
  } catch (error) {
    const fix = 'Restore it, or choose another with --data-dir.';
    return { check: 'disk', message: `Cannot use the data folder: ${messageOf(error)}. ${fix}` };
  }
}

/** The build programs that are on PATH, and so are there for commands. */
export async function listToolchains(): Promise<string[]> {
  const found = await Promise.all(TOOLCHAINS.map((name) => which(name, { nothrow: true })));
  return TOOLCHAINS.filter((_, index) => found[index] !== null);
}
