import type { Pruned } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { print, printJson } from '../view/output';
import { count, oneLine } from '../view/text';

interface Flags {
  olderThan?: number;
  dryRun?: boolean;
  dataDir?: string;
  json?: boolean;
}

export async function prune({ olderThan, dryRun, dataDir, json }: Flags): Promise<ExitCode> {
  const signal = interruption();
  const { client } = await connect(dataDir, signal);
  const request = client.operations.prune({ olderThanDays: olderThan, dryRun });
  const pruned = await unlessAborted(signal, request);
  if (json) printJson(pruned);
  else print(describe(pruned));
  return EXIT.ok;
}

function describe({ dryRun, runs, repositories, packs, packBytes, ledgerRows }: Pruned): string {
  const megabytes = (packBytes / 1024 ** 2).toFixed(1);
  return [
    ...runs.map(({ id, status, title }) => `${id}  ${status.padEnd(9)}  ${oneLine(title)}`),
    ...repositories.map(oneLine),
    `${dryRun ? 'Would delete' : 'Deleted'} ${count(runs.length, 'run')}, ` +
      `${count(packs, 'pack')} (${megabytes} MB) and ${count(ledgerRows, 'ledger row')}.`,
  ].join('\n');
}
