import type { RunView } from '@echelon/domain';
import { readRun } from '../lookup';
import { interruption } from '../signals';
import { connect, type Connection, type Purpose } from '../stack/connect';

export interface RunFlags {
  dataDir?: string;
  json?: boolean;
}

/** How every command on one run begins. */
export async function openRun(
  id: string,
  flags: RunFlags,
  purpose: Purpose = {},
): Promise<{ connection: Connection; signal: AbortSignal; run: RunView }> {
  const signal = interruption();
  const connection = await connect(flags.dataDir, signal, purpose);
  return { connection, signal, run: await readRun(connection, id, signal) };
}
