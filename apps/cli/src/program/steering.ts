import { type Command, Option } from 'commander';
import { filled, limit, wholeNumber } from '../parsers';
import { dataDir, examples, lazily, NODE_HELP, onRun } from './options';

const ANSWER_HELP = `
Answers, by the kind of item:
  question, escalation  your answer in quotes, or --recommended
  goal, plan, approval  approve | reject
  stuck                 retry | skip | cancel
  budget                the new total, or none
  poll                  three ratings from 1 to 5

Examples:
  echelon answer ID "Keep the old flag too"
  echelon answer ID plan-31 reject --note "One leaf is enough"
  echelon answer ID 5 4 5`;

const FIELDS = ['brief', 'plan', 'preview', 'finding'];

export function addSteering(echelon: Command): void {
  const steer = (): Promise<typeof import('../commands/steer')> => import('../commands/steer');

  echelon
    .command('list')
    .description('list runs, newest first')
    .option('--limit <n>', 'the most to show', wholeNumber(1), 20)
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .action(lazily(async () => (await import('../commands/list')).list));

  onRun(echelon, 'watch', 'follow a run, and answer what it asks').action(
    lazily(async () => (await steer()).watch),
  );

  echelon
    .command('dashboard')
    .description('print a link that opens the dashboard, signed in')
    .argument('[id]', 'the run to open', filled)
    .addOption(dataDir())
    .action(lazily(async () => (await import('../commands/dashboard')).dashboard));

  onRun(echelon, 'show', "print a run's plan, or one node in full", 'print it as JSON')
    .argument('[node]', NODE_HELP, filled)
    .option('--version <n>', "one of the node's earlier versions", wholeNumber(1))
    .addHelpText('after', examples('show ID', 'show ID root/api --version 1'))
    .action(lazily(async () => (await import('../commands/show')).show));

  onRun(echelon, 'diff', 'print what a run or a node has changed so far', 'print it as JSON')
    .argument('[node]', NODE_HELP, filled)
    .action(lazily(async () => (await import('../commands/show')).diff));

  onRun(echelon, 'answer', 'answer what a run is waiting for, and follow it')
    .usage('[options] <id> [item] [answer...]')
    .argument('[answer...]', "first the item's id, if several are open; then see below")
    .option('--recommended', 'for a question, take the recommended answer')
    .option('--note <text>', 'what the agents should know')
    .addHelpText('after', ANSWER_HELP)
    .action(lazily(async () => (await import('../commands/answer')).answer));

  onRun(echelon, 'edit', 'change a goal, brief, plan, preview or finding, and follow the run')
    .argument('<node>', NODE_HELP, filled)
    .argument('[text]', 'the new text (default: standard input, or $EDITOR on a terminal)')
    .addOption(new Option('--field <field>', 'what to change').choices(FIELDS).default('brief'))
    .option('--file <path>', 'read the new text from this file', filled)
    .option('--risk <n>', 'for a finding, the number of its risk', wholeNumber())
    .option('--version <n>', 'refuse unless the node is still at this version', wholeNumber(1))
    .addOption(
      new Option('--invalidate', 'have the node done again').conflicts(['field', 'file', 'risk']),
    )
    .addHelpText(
      'after',
      examples('edit ID root', 'edit ID root/api --field plan "Drop the cache"'),
    )
    .action(lazily(async () => (await import('../commands/edit')).edit));

  onRun(echelon, 'skip-previews', 'drop the previews that a run has yet to make').action(
    lazily(async () => (await steer()).skipPreviews),
  );

  onRun(echelon, 'budget', "set a run's limits, and follow it")
    .option('--usd <n>', 'the new total in dollars, or "none"', limit)
    .option('--minutes <n>', 'the new total in minutes, or "none"', limit)
    .addHelpText('after', examples('budget ID --usd 40', 'budget ID --minutes none'))
    .action(lazily(async () => (await steer()).budget));

  echelon
    .command('preview')
    .description("list a run's previews, or start a node's app or api on this machine")
    .argument('<id>', "the run's id", filled)
    .argument('[node]', 'the node whose preview to start, such as root/api', filled)
    .option('--yes', 'run its commands without asking')
    .option(
      '--port <n>',
      "the port to start it on (default: the preview's own)",
      wholeNumber(1, 65_535),
    )
    .option(
      '--repo <path-or-url>',
      "a clone with the run's base commit (default: the run's)",
      filled,
    )
    .addOption(dataDir())
    .option('--json', 'print the previews as JSON, and start nothing')
    .action(lazily(async () => (await import('../commands/preview')).preview));

  onRun(echelon, 'pause', 'pause a run, keeping its work').action(
    lazily(async () => (await steer()).pause),
  );
  onRun(echelon, 'resume', 'resume a run, and follow it').action(
    lazily(async () => (await steer()).resume),
  );
  onRun(echelon, 'cancel', 'end a run for good').action(lazily(async () => (await steer()).cancel));
}
