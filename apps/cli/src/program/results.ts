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

  onRun(echelon, 'pr', "push a run's branch to GitHub, and open a draft pull request")
    .option('--no-draft', 'open it as ready for review')
    .addHelpText('after', examples('pr ID'))
    .action(lazily(async () => (await import('../commands/pr')).pr));
}
