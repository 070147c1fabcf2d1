import { shortId } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { unlessAborted } from '../signals';
import { beatHeading, beatText, boardText } from '../view/board';
import { printResult } from '../view/output';
import { paintFor } from '../view/text';
import { openRun, type RunFlags } from './open-run';
import { query, type QueryFlags } from './query';

export async function board({
  beats,
  ...flags
}: QueryFlags & { beats?: number }): Promise<ExitCode> {
  if (beats === undefined) {
    const { answer: view, hint } = await query(flags, (client) => client.board.get());
    printResult(flags, view, boardText(view, hint, paintFor(process.stdout)));
  } else {
    const { answer: recent } = await query(flags, (client) => client.board.beats(beats));
    printResult(flags, { beats: recent }, recent.map(beatHeading).join('\n') || 'No beat yet.');
  }
  return EXIT.ok;
}

export async function beat(flags: QueryFlags): Promise<ExitCode> {
  const { answer: taken } = await query(flags, (client) => client.board.beat());
  printResult(flags, taken, beatText(taken));
  return EXIT.ok;
}

export async function prioritise(
  id: string,
  priority: string | undefined,
  flags: RunFlags & { none?: boolean },
): Promise<ExitCode> {
  if ((priority === undefined) !== Boolean(flags.none)) {
    throw new SetupError("Give either a priority's id or --none.");
  }
  const { connection, signal } = await openRun(id, flags);
  const run = await unlessAborted(signal, connection.client.board.prioritise(id, priority ?? null));
  printResult(flags, run, `Run ${shortId(id)} serves ${priority ?? 'no priority'}.`);
  return EXIT.ok;
}

export async function lift(id: string, flags: RunFlags): Promise<ExitCode> {
  const { connection, signal } = await openRun(id, flags);
  const run = await unlessAborted(signal, connection.client.board.liftHolds(id));
  printResult(flags, run, `No leaf of run ${shortId(id)} is held now.`);
  return EXIT.ok;
}
