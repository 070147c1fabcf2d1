import { statfs } from 'node:fs/promises';
import { hostname } from 'node:os';

const MIB = 2 ** 20;
const FULL_BYTES = 4 * MIB;
/** A program that ran out of room often removes what it wrote, so its word counts up to here. */
const TIGHT_BYTES = 1024 * MIB;
const NO_ROOM = /no space left on device|ENOSPC|out of diskspace|unable to write file/i;
/** Git's own words, as against a server's or a path that it quotes. */
const GIT_HAS_NO_ROOM = /^(?!remote:).*(: No space left on device|\. Out of diskspace)$/m;

/** The machine got in the way, so what came out says nothing about the work. */
export class HindranceError extends Error {
  override readonly name = 'HindranceError';
}

/** Names the first folder whose disk is full. `said` is a command's output, or an error's message. */
export async function fullDiskAmong(dirs: string[], said: string): Promise<string | null> {
  const neededBytes = NO_ROOM.test(said) ? TIGHT_BYTES : FULL_BYTES;
  for (const dir of dirs) {
    const disk = await statfs(dir).catch(() => null);
    // Some filesystems have no count of blocks or of files, and give zero.
    if (!disk?.blocks) continue;
    if (disk.bavail * disk.bsize < neededBytes || (disk.files > 0 && disk.ffree === 0)) {
      return `The disk that holds ${dir} on ${hostname()} is full. Free some space there.`;
    }
  }
  return null;
}

/** Git that ran out of room has refused nothing, and no caller may take it for an answer. */
export function hindranceToGit(stderr: string): HindranceError | null {
  const [said] = GIT_HAS_NO_ROOM.exec(stderr) ?? [];
  return said
    ? new HindranceError(
        `A disk on ${hostname()} is full. Free some space there. Git said: ${said}`,
      )
    : null;
}
