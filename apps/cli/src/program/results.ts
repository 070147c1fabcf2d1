import type { Command } from 'commander';
import { examples, lazily, onRun } from './options';

export function addResults(echelon: Command): void {
  onRun(
    echelon,
    'export',
    "put an unfinished run's passed work on a branch marked partial",
    'print the branch and what it lacks, as JSON',
  )
    .addHelpText('after', examples('export ID'))
    .action(lazily(async () => (await import('../commands/export')).exportRun));
}
