import { counted, type Pruned } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { asFlags } from '../failure';
import { printResult } from '../view/output';
import { oneLine } from '../view/text';
import { query, type QueryFlags } from './query';

interface Flags extends QueryFlags {
  olderThan?: number;
  dryRun?: boolean;
}

export async function prune({
  olderThan: olderThanDays,
  dryRun,
  ...flags
}: Flags): Promise<ExitCode> {
  const { answer: pruned } = await query(flags, (client) =>
    client.operations
      .prune({ olderThanDays, dryRun })
      .catch(asFlags({ olderThanDays: '--older-than' })),
  );
  printResult(flags, pruned, describe(pruned));
  return EXIT.ok;
}

function describe({ dryRun, runs, repositories, packs, packBytes, ledgerRows }: Pruned): string {
  const megabytes = (packBytes / 1024 ** 2).toFixed(1);
  return [
    ...runs.map(({ id, status, title }) => `${id}  ${status.padEnd(9)}  ${oneLine(title)}`),
    ...repositories.map(oneLine),
    `${dryRun ? 'Would delete' : 'Deleted'} ${counted(runs.length, 'run')}, ` +
      `${counted(packs, 'pack')} (${megabytes} MB) and ${counted(ledgerRows, 'ledger row')}.`,
  ].join('\n');
}
