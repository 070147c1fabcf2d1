import type { Command } from 'commander';
import { amount, filled } from '../parsers';
import { dataDir, examples, lazily } from './options';

export function addMcp(echelon: Command): void {
  echelon
    .command('mcp')
    .summary('let another coding agent submit and read runs')
    .description(
      'Serves the Model Context Protocol on standard input and output. The agent can submit and ' +
        'read runs. It cannot approve, answer, push or raise a budget.',
    )
    .option('--repo <path-or-url>', 'the repository, if the agent names none', filled, '.')
    .option('--budget-usd <n>', 'the most that it may give one run (default: 20)', amount)
    .addOption(dataDir())
    .addHelpText('after', examples('mcp --budget-usd 5'))
    .action(lazily(async () => (await import('../commands/mcp')).mcp));
}
