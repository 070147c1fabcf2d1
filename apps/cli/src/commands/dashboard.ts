import { EXIT, type ExitCode } from '../exit';
import { readRun } from '../lookup';
import { signInLink } from '../sign-in-link';
import { interruption, stayUntil, unlessAborted } from '../signals';
import { connect, isOnBackgroundStack } from '../stack/connect';
import { printResult, tell } from '../view/output';
import type { RunFlags } from './open-run';

export async function dashboard(id: string | undefined, flags: RunFlags): Promise<ExitCode> {
  const signal = interruption();
  const connection = await connect(flags.dataDir, signal);
  const run = id === undefined ? null : await readRun(connection, id, signal);
  const link = await unlessAborted(signal, signInLink(connection.client, run?.id));
  printResult(flags, { link }, link);
  tell('The link signs one browser in, within 15 minutes. Keep it to yourself.');
  if (!isOnBackgroundStack(connection)) return EXIT.ok;

  tell('The local stack stays up until you press Ctrl-C.');
  await stayUntil(signal);
  return EXIT.ok;
}
