// How things stand now. It waits for nothing, so its exit code says only that it could look.
import { EXIT, type ExitCode } from '../exit';
import { overviewOf } from '../overview';
import { unlessAborted } from '../signals';
import { stepsFor } from '../steps-for';
import { print, printJson, printResult } from '../view/output';
import { pageFor, paragraphs } from '../view/page';
import { overviewText, statusText } from '../view/status';
import { openRun, type RunFlags } from './open-run';
import { query, type QueryFlags } from './query';

export async function status(id: string | undefined, flags: RunFlags): Promise<ExitCode> {
  await (id === undefined ? ofAll(flags) : ofOne(id, flags));
  return EXIT.ok;
}

async function ofAll(flags: QueryFlags): Promise<void> {
  const { answer: overview, hint } = await query(flags, overviewOf);
  printResult(flags, overview, overviewText(overview, pageFor(process.stdout), hint));
}

async function ofOne(id: string, flags: RunFlags): Promise<void> {
  const { connection, signal, run } = await openRun(id, flags);
  const spend = await unlessAborted(signal, connection.client.spend(run.id));
  if (flags.json) return printJson({ ...run, spentByTier: spend.byTier });
  const steps = await unlessAborted(signal, stepsFor(connection, run));
  print(paragraphs(statusText(run, spend, pageFor(process.stdout)), ...steps));
}
