import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { beatHeading, beatText, boardText } from '../view/board';
import { print, printJson } from '../view/output';
import { paintFor } from '../view/text';
import { openRun, type RunFlags as Flags } from './open-run';

export async function board({
  dataDir,
  json,
  beats,
}: Flags & { beats?: number }): Promise<ExitCode> {
  const signal = interruption();
  const { client, hint } = await connect(dataDir, signal);
  if (beats === undefined) {
    const view = await unlessAborted(signal, client.board.get());
    return say(json, view, boardText(view, hint, paintFor(process.stdout)));
  }
  const recent = await unlessAborted(signal, client.board.beats(beats));
  return say(json, { beats: recent }, recent.map(beatHeading).join('\n') || 'No beat yet.');
}

export async function beat({ dataDir, json }: Flags): Promise<ExitCode> {
  const signal = interruption();
  const { client } = await connect(dataDir, signal);
  const taken = await unlessAborted(signal, client.board.beat());
  return say(json, taken, beatText(taken));
}

export async function prioritise(
  id: string,
  priority: string | undefined,
  flags: Flags & { none?: boolean },
): Promise<ExitCode> {
  if ((priority === undefined) !== Boolean(flags.none)) {
    throw new SetupError("Give either a priority's id or --none.");
  }
  const { connection, signal } = await openRun(id, flags);
  const run = await unlessAborted(signal, connection.client.board.prioritise(id, priority ?? null));
  return say(flags.json, run, `Run ${id} serves ${priority ?? 'no priority'}.`);
}

export async function lift(id: string, flags: Flags): Promise<ExitCode> {
  const { connection, signal } = await openRun(id, flags);
  const run = await unlessAborted(signal, connection.client.board.liftHolds(id));
  return say(flags.json, run, `No leaf of run ${id} is held now.`);
}

function say(asJson: boolean | undefined, value: unknown, text: string): ExitCode {
  if (asJson) printJson(value);
  else print(text);
  return EXIT.ok;
}
