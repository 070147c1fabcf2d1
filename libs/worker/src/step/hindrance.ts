import { tmpdir } from 'node:os';
import { messageOf } from '@echelon/domain';
import { workspacesDirIn } from '@echelon/settings';
import { isOutage } from '@echelon/store';
import { fullDiskAmong, HindranceError } from '@echelon/workspace';

/** Why a step broke down, if a sleep, the database or a full disk is to blame. */
export async function hindranceBehind(error: unknown, dataDir: string): Promise<string | null> {
  if (error instanceof HindranceError) return error.message;
  const message = messageOf(error);
  if (isOutage(error)) return `The database was unavailable: ${message.replace(/\.$/, '')}.`;
  return fullDiskAmong([dataDir, workspacesDirIn(dataDir), tmpdir()], message);
}
