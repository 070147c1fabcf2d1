import type { Command } from 'commander';
import { filled, wholeNumber } from '../parsers';
import { dataDir, examples, lazily } from './options';

export function addOperating(echelon: Command): void {
  echelon
    .command('prune')
    .description('delete the runs that ended long ago; branches in your repositories stay')
    .option(
      '--older-than <days>',
      "since a run's last event (default: storage.retentionDays)",
      wholeNumber(0, 36_500),
    )
    .option('--dry-run', 'say what would go, and delete nothing')
    .addOption(dataDir())
    .option('--json', 'print what went as JSON')
    .addHelpText('after', examples('prune --older-than 30 --dry-run'))
    .action(lazily(async () => (await import('../commands/prune')).prune));

  echelon
    .command('backup')
    .description('copy the database, while Echelon runs or not')
    .argument('<folder>', 'a new folder to write', filled)
    .addOption(dataDir())
    .addHelpText('after', examples('backup ~/backups/echelon-monday'))
    .action(lazily(async () => (await import('../commands/backup')).backup));

  echelon
    .command('restore')
    .description('load a backup into a new data folder, or an empty DATABASE_URL')
    .argument('<folder>', 'what `backup` wrote', filled)
    .addOption(dataDir())
    .addHelpText('after', examples('restore ~/backups/echelon-monday --data-dir ~/echelon'))
    .action(lazily(async () => (await import('../commands/backup')).restore));
}
