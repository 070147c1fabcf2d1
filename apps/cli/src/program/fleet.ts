import type { Command } from 'commander';
import { dataDir, examples, lazily } from './options';

export function addFleet(echelon: Command): void {
  echelon
    .command('workers')
    .description('list the workers, the tiers that have none, and rate-limited models')
    .addOption(dataDir())
    .option('--json', 'print it as JSON')
    .addHelpText('after', examples('workers', 'workers --json'))
    .action(lazily(async () => (await import('../commands/workers')).workers));
}
