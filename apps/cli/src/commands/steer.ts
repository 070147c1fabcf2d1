// The commands on one run. Those that set it going again follow it, as `run` does.
import type { Client } from '@echelon/client';
import { formatUsd, type RunView, shortId } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { asFlags } from '../failure';
import { followAndReport } from '../following';
import { type LimitFlag, limitOf } from '../parsers';
import { unlessAborted } from '../signals';
import type { Purpose } from '../stack/connect';
import type { Hint } from '../view/hint';
import { exportSteps } from '../view/next-steps';
import { printResult } from '../view/output';
import { openRun, type RunFlags as Flags } from './open-run';

export function watch(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndFollow(id, flags, {}, (client) => client.get(id));
}

export function resume(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndFollow(id, flags, { needsKey: true }, (client) => client.command(id, 'resume'));
}

export function budget(
  id: string,
  flags: Flags & { usd?: LimitFlag; minutes?: LimitFlag },
): Promise<ExitCode> {
  if (flags.usd === undefined && flags.minutes === undefined) {
    throw new SetupError('Give the new total with --usd, --minutes or both.');
  }
  const change = { budgetUsd: limitOf(flags.usd), budgetMinutes: limitOf(flags.minutes) };
  return sendAndFollow(id, flags, { needsKey: true }, (client) =>
    client.setBudget(id, change).catch(asFlags({ budgetUsd: '--usd', budgetMinutes: '--minutes' })),
  );
}

export function pause(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndConfirm(id, 'pause', flags, (_run, hint) => {
    return `Run ${shortId(id)} is paused, with all its work kept. To go on:\n  ${hint('resume', id)}`;
  });
}

export function cancel(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndConfirm(id, 'cancel', flags, (run, hint) => {
    const unconfirmed =
      run.unconfirmedUsd > 0
        ? ` Of that, ${formatUsd(run.unconfirmedUsd)} is the most that calls which were cut off can cost.`
        : '';
    const said = `Run ${shortId(run.id)} is cancelled. It spent ${formatUsd(run.spentUsd)}.${unconfirmed}`;
    return [said, ...exportSteps(run, hint)].join('\n\n');
  });
}

export function skipPreviews(id: string, flags: Flags): Promise<ExitCode> {
  return sendAndConfirm(
    id,
    'skip-previews',
    flags,
    () => `Run ${shortId(id)} makes no more previews.`,
  );
}

async function sendAndFollow(
  id: string,
  flags: Flags,
  purpose: Purpose,
  send: (client: Client) => Promise<RunView>,
): Promise<ExitCode> {
  const { connection, signal } = await openRun(id, flags, purpose);
  const run = await unlessAborted(signal, send(connection.client));
  return followAndReport(connection, run, signal, flags.json);
}

async function sendAndConfirm(
  id: string,
  command: 'pause' | 'cancel' | 'skip-previews',
  flags: Flags,
  confirmation: (run: RunView, hint: Hint) => string,
): Promise<ExitCode> {
  const { connection, signal } = await openRun(id, flags);
  const run = await unlessAborted(signal, connection.client.command(id, command));
  printResult(flags, run, confirmation(run, connection.hint));
  return EXIT.ok;
}
