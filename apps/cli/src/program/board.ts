import type { Command } from 'commander';
import { filled, wholeNumber } from '../parsers';
import { dataDir, examples, lazily, onRun } from './options';

export function addBoard(echelon: Command): void {
  const list = (): Promise<typeof import('../commands/priorities')> =>
    import('../commands/priorities');
  const board = (): Promise<typeof import('../commands/board')> => import('../commands/board');
  const declare = (command: Command, description: string): Command =>
    command.description(description).addOption(dataDir()).option('--json', 'print it as JSON');

  const priorities = echelon
    .command('priorities')
    .description('show or change the ranked list of priorities')
    .addHelpText(
      'after',
      examples(
        'priorities add checkout "Ship the new checkout" --rank 1',
        'priorities move search 1',
        'priorities set priorities.yml',
      ),
    );
  declare(priorities.command('show', { isDefault: true }), 'print the list, highest first').action(
    lazily(async () => (await list()).show),
  );
  declare(priorities.command('set'), 'replace the list')
    .argument('[file]', 'YAML or JSON (default: standard input)', filled)
    .action(lazily(async () => (await list()).set));
  declare(priorities.command('add'), 'add a priority')
    .argument('<id>', 'its short name', filled)
    .argument('<description>', 'what it is, in quotes', filled)
    .option('--criteria <text...>', 'what must be true for it to be met')
    .option('--rank <n>', 'its place, from 1 (default: last)', wholeNumber(1))
    .action(lazily(async () => (await list()).add));
  declare(priorities.command('move'), 'give a priority another place')
    .argument('<id>', "the priority's id", filled)
    .argument('<rank>', 'its place, from 1', wholeNumber(1))
    .action(lazily(async () => (await list()).move));
  declare(priorities.command('remove'), 'take a priority off the list')
    .argument('<id>', "the priority's id", filled)
    .action(lazily(async () => (await list()).remove));

  onRun(echelon, 'prioritise', "change a run's priority")
    .alias('prioritize')
    .argument('[priority]', "a priority's id", filled)
    .option('--none', 'leave it with no priority')
    .addHelpText('after', examples('prioritise ID search', 'prioritise ID --none'))
    .action(lazily(async () => (await board()).prioritise));

  declare(echelon.command('board'), 'show who has the slots, and the latest beat')
    .option('--beats <n>', 'list this many recent beats instead', wholeNumber(1, 200))
    .addHelpText('after', examples('board', 'board --beats 5'))
    .action(lazily(async () => (await board()).board));
  declare(echelon.command('beat'), 'map capacity against the priorities now, and act on it')
    .addHelpText('after', examples('beat'))
    .action(lazily(async () => (await board()).beat));
  onRun(echelon, 'lift', "let a run's held leaves start")
    .addHelpText('after', examples('lift ID'))
    .action(lazily(async () => (await board()).lift));
}
