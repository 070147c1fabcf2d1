// The commands on one run. Those that set it going again follow it, as `run` does.
import { type Client, ProblemError } from '@echelon/client';
import { type AnswerTo, formatUsd, type RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { followAndReport } from '../following';
import { type LimitFlag, limitOf } from '../parsers';
import { interruption, unlessAborted } from '../signals';
import { connect, type Connection, type Purpose } from '../stack/connect';
import type { Hint } from '../view/hint';
import { print, printJson } from '../view/output';

interface Flags {
  dataDir?: string;
  json?: boolean;
}

export function watch(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndFollow(flags, {}, (client) => client.get(id));
}

export function resume(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndFollow(flags, { needsKey: true }, (client) => client.command(id, 'resume'));
}

export function answer(
  id: string,
  attentionId: string,
  action: AnswerTo<'stuck'>['action'],
  flags: Flags & { note?: string },
): Promise<ExitCode> {
  return sendAndFollow(flags, { needsKey: action !== 'cancel' }, (client) =>
    client.answer(id, attentionId, { action, note: flags.note }),
  );
}

export function budget(
  id: string,
  flags: Flags & { usd?: LimitFlag; minutes?: LimitFlag },
): Promise<ExitCode> {
  if (flags.usd === undefined && flags.minutes === undefined) {
    throw new SetupError('Give the new total with --usd, --minutes or both.');
  }
  const change = { budgetUsd: limitOf(flags.usd), budgetMinutes: limitOf(flags.minutes) };
  return sendAndFollow(flags, { needsKey: true }, (client) => client.setBudget(id, change));
}

export function pause(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndConfirm(id, 'pause', flags, (_run, hint) => {
    return `Run ${id} is paused, with all its work kept. To go on:\n  ${hint('resume', id)}`;
  });
}

export function cancel(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndConfirm(id, 'cancel', flags, (run) => {
    return `Run ${id} is cancelled. It spent ${formatUsd(run.spentUsd)}.`;
  });
}

async function sendAndFollow(
  flags: Flags,
  purpose: Purpose,
  send: (client: Client) => Promise<RunView>,
): Promise<ExitCode> {
  const signal = interruption();
  const connection = await connect(flags.dataDir, signal, purpose);
  const run = await unlessAborted(signal, send(connection.client)).catch(explain(connection));
  return followAndReport(connection, run, signal, flags.json);
}

async function sendAndConfirm(
  id: string,
  command: 'pause' | 'cancel',
  flags: Flags,
  confirmation: (run: RunView, hint: Hint) => string,
): Promise<ExitCode> {
  const signal = interruption();
  const connection = await connect(flags.dataDir, signal);
  const { client, hint } = connection;
  const run = await unlessAborted(signal, client.command(id, command)).catch(explain(connection));
  if (flags.json) printJson(run);
  else print(confirmation(run, hint));
  return EXIT.ok;
}

function explain({ hint }: Connection): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof ProblemError && error.problem.status === 404)) throw error;
    throw new SetupError(`There is no run with that id. To see the runs:\n  ${hint('list')}`);
  };
}
