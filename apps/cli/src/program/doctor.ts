import type { Command } from 'commander';
import { amount } from '../parsers';
import { dataDir, examples, lazily } from './options';

export const LIVE_CAP_USD = 0.25;

export function addDoctor(echelon: Command): void {
  echelon
    .command('doctor')
    .summary('check that this machine can do a run, and say how to fix it')
    .description(
      "Checks git, the database, the queue, the sandbox, the key and each tier's models, and " +
        'gives the fix for each fault. Exits with 1 if a check fails. Only --live costs money.',
    )
    .option('--fix', "install the sandbox's packages, after asking")
    .option('-y, --yes', 'with --fix, do not ask')
    .option('--live', 'call each model, and try each answer schema, for a few cents')
    .option('--budget-usd <n>', `with --live, the most to spend (default: ${LIVE_CAP_USD})`, amount)
    .addOption(dataDir())
    .option('--json', 'print it as JSON')
    .addHelpText('after', examples('doctor --fix', 'doctor --live --json'))
    .action(lazily(async () => (await import('../commands/doctor')).doctor));
}
