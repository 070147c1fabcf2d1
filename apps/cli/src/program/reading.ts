// The commands that only look at runs.
import type { RunSummary } from '@echelon/domain';
import { type Command, Option } from 'commander';
import { filled, wholeNumber } from '../parsers';
import { dataDir, examples, ID_HELP, lazily, NODE_HELP, onRun } from './options';

const STATUSES: RunSummary['status'][] = [
  'running',
  'waiting',
  'paused',
  'succeeded',
  'failed',
  'cancelled',
];
const AS_JSON = 'print it as JSON';
const VERSION_HELP = "one of the node's earlier versions";

export function addReading(echelon: Command): void {
  echelon
    .command('list')
    .description('list runs, newest first')
    .option('--limit <n>', 'the most to show', wholeNumber(1), 20)
    .addOption(new Option('--status <status...>', 'only runs with one of these').choices(STATUSES))
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .addHelpText('after', examples('list', 'list --status failed cancelled --json'))
    .action(lazily(async () => (await import('../commands/list')).list));

  echelon
    .command('status')
    .description('say how a run stands, or what is under way and what needs you')
    .argument('[id]', ID_HELP, filled)
    .addOption(dataDir())
    .option('--json', AS_JSON)
    .addHelpText('after', examples('status', 'status 1a2b3c4d --json'))
    .action(lazily(async () => (await import('../commands/status')).status));

  onRun(echelon, 'show', "print a run's plan, or one node in full", AS_JSON)
    .argument('[node]', NODE_HELP, filled)
    .option('--version <n>', VERSION_HELP, wholeNumber(1))
    .addHelpText('after', examples('show ID', 'show ID root/api --version 1'))
    .action(lazily(async () => (await import('../commands/show')).show));

  onRun(echelon, 'logs', "print a node's transcripts, check output and reviews", AS_JSON)
    .argument('[node]', `${NODE_HELP} (default: root)`, filled)
    .option('-f, --follow', 'go on until the node is done, or the run ends or waits')
    .option('--full', 'include the briefings, and shorten nothing')
    .addOption(new Option('--only <part>', 'leave the other out').choices(['transcripts', 'gates']))
    .addHelpText('after', examples('logs ID routes --follow', 'logs ID routes --only gates'))
    .action(lazily(async () => (await import('../commands/logs')).logs));

  onRun(echelon, 'diff', 'print what a run or a node has changed so far', AS_JSON)
    .argument('[node]', NODE_HELP, filled)
    .option('--version <n>', VERSION_HELP, wholeNumber(1))
    .option('--stat', 'print only which files changed, and by how much')
    .addOption(
      new Option('--raw', 'leave control characters as they are').conflicts(['stat', 'json']),
    )
    .addHelpText('after', examples('diff ID', 'diff ID routes --stat', 'diff ID --raw | git apply'))
    .action(lazily(async () => (await import('../commands/diff')).diff));

  onRun(echelon, 'timeline', 'print the steps that decided how long a run took', AS_JSON)
    .option('--all', 'print every step')
    .option('--workers', 'also print which worker had each step, and why')
    .option('--choices', 'print what dispatch chose and why, in place of the steps')
    .addHelpText(
      'after',
      examples('timeline ID', 'timeline ID --choices', 'timeline ID --all --json'),
    )
    .action(lazily(async () => (await import('../commands/timeline')).timeline));

  echelon
    .command('preview')
    .description("list a run's previews, or start a node's app or api on this machine")
    .argument('<id>', ID_HELP, filled)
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
    .addHelpText('after', examples('preview ID', 'preview ID root/api'))
    .action(lazily(async () => (await import('../commands/preview')).preview));

  echelon
    .command('dashboard')
    .description('print a link that opens the dashboard, signed in')
    .argument('[id]', 'the run to open', filled)
    .addOption(dataDir())
    .option('--json', AS_JSON)
    .addHelpText('after', examples('dashboard', 'dashboard ID'))
    .action(lazily(async () => (await import('../commands/dashboard')).dashboard));
}
