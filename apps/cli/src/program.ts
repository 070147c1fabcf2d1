// The commands and their flags. Each one's code is loaded only when it runs, to keep --help quick.
import { Command, Option } from 'commander';
import type { ExitCode } from './exit';
import { version } from './installation';
import { commaList, filled, limit, wholeNumber } from './parsers';

const HELP = `
Examples:
  echelon demo
  echelon run "Add a --verbose flag" --budget-usd 5
  echelon run "Fix the flaky login test" --repo ../shop --ref main --json

Environment:
  ANTHROPIC_API_KEY  the key that runs spend on
  ECHELON_URL        a gateway to use instead of the local stack, with ECHELON_TOKEN
  ECHELON_CONFIG     the config file (default: config.yml in the data folder)

Exit codes: 0 succeeded, 1 failed or cancelled, 2 bad input, 3 needs a person.`;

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
const NODE_HELP = "a node's id, such as root/api/routes, or its end, such as routes";
const JSON_HELP = 'print only the final run on stdout, as JSON';
const port = wholeNumber(0, 65_535);

export function program(): Command {
  const echelon = new Command('echelon')
    .description('Turns a request on a git repository into one reviewed branch, within a budget.')
    .version(version())
    .addHelpText('after', HELP)
    .showHelpAfterError('Add --help to see the usage.')
    // So that --version after a command is that command's own flag.
    .enablePositionalOptions()
    .exitOverride();

  addRunning(echelon.commandsGroup('Start a run:'));
  addSteering(echelon.commandsGroup('Follow and steer runs:'));
  addServing(echelon.commandsGroup('Servers:'));
  return echelon.helpCommand(false);
}

function addRunning(echelon: Command): void {
  echelon
    .command('run')
    .summary('submit a request and follow it to a branch')
    .description('Submits a request and follows it. Starts the local stack if none is up.')
    .argument('<prompt>', 'what to build, in quotes')
    .option('--repo <path-or-url>', 'the git repository', filled, '.')
    .option('--ref <ref>', 'the branch, tag or commit to start from (default: HEAD)')
    .option('--budget-usd <n>', 'the most to spend, or "none" (default: 20)', limit)
    .option('--budget-minutes <n>', 'the most time to work for (default: none)', limit)
    .option('--max-depth <n>', 'how deep the plan may go (default: 3)', wholeNumber())
    .option('--max-concurrency <n>', 'leaves executing at once (default: 4)', wholeNumber())
    .option('--max-attempts <n>', 'attempts before a node is stuck (default: 3)', wholeNumber())
    .option('--max-questions <n>', 'the most questions to be asked (default: 10)', wholeNumber())
    .option('--max-derisk-rounds <n>', 'replans before a node is stuck (default: 3)', wholeNumber())
    .option('--max-nodes <n>', 'the most nodes in the plan (default: 2000)', wholeNumber())
    .addOption(new Option('-y, --yes', 'take the recommended answers').conflicts('interactive'))
    .option('--interactive', 'wait for answers and approvals, even without a terminal')
    .option('--approve-plan', 'wait for approval of the plan (default: when interactive)')
    .option('--no-approve-plan', 'execute the plan without approval')
    .option('--approval-policy <text>', 'which finished work you must approve', filled)
    .option('--no-previews', 'do not preview leaves before executing them')
    .option('--no-poll', 'do not ask for ratings at the end')
    .addOption(dataDir())
    .option('--json', JSON_HELP)
    .addHelpText('after', examples('run "Add a --verbose flag" --budget-usd 5'))
    .action(lazily(async () => (await import('./commands/run')).run));

  echelon
    .command('init')
    .description('write a first .echelon.yml, with the setup and checks that the repository shows')
    .option('--repo <path>', 'the git repository', filled, '.')
    .action(lazily(async () => (await import('./commands/init')).init));

  echelon
    .command('demo')
    .description('do a whole run against a scripted model; needs no key')
    .option('--scenario <file>', 'what the model says (default: the bundled one)', filled)
    .option('--json', JSON_HELP)
    .action(lazily(async () => (await import('./commands/demo')).demo));
}

function addSteering(echelon: Command): void {
  const steer = (): Promise<typeof import('./commands/steer')> => import('./commands/steer');
  const onRun = (name: string, description: string, jsonHelp = JSON_HELP): Command =>
    echelon
      .command(name)
      .description(description)
      .argument('<id>', "the run's id", filled)
      .addOption(dataDir())
      .option('--json', jsonHelp);

  echelon
    .command('list')
    .description('list runs, newest first')
    .option('--limit <n>', 'the most to show', wholeNumber(1), 20)
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .action(lazily(async () => (await import('./commands/list')).list));

  onRun('watch', 'follow a run, and answer what it asks').action(
    lazily(async () => (await steer()).watch),
  );

  echelon
    .command('dashboard')
    .description('print a link that opens the dashboard, signed in')
    .argument('[id]', 'the run to open', filled)
    .addOption(dataDir())
    .action(lazily(async () => (await import('./commands/dashboard')).dashboard));

  onRun('show', "print a run's plan, or one node in full", 'print it as JSON')
    .argument('[node]', NODE_HELP, filled)
    .option('--version <n>', "one of the node's earlier versions", wholeNumber(1))
    .addHelpText('after', examples('show ID', 'show ID root/api --version 1'))
    .action(lazily(async () => (await import('./commands/show')).show));

  onRun('diff', 'print what a run or a node has changed so far', 'print it as JSON')
    .argument('[node]', NODE_HELP, filled)
    .action(lazily(async () => (await import('./commands/show')).diff));

  onRun('answer', 'answer what a run is waiting for, and follow it')
    .usage('[options] <id> [item] [answer...]')
    .argument('[answer...]', "first the item's id, if several are open; then see below")
    .option('--recommended', 'for a question, take the recommended answer')
    .option('--note <text>', 'what the agents should know')
    .addHelpText('after', ANSWER_HELP)
    .action(lazily(async () => (await import('./commands/answer')).answer));

  onRun('edit', 'change a goal, brief, plan, preview or finding, and follow the run')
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
    .action(lazily(async () => (await import('./commands/edit')).edit));

  onRun('skip-previews', 'drop the previews that a run has yet to make').action(
    lazily(async () => (await steer()).skipPreviews),
  );

  onRun('budget', "set a run's limits, and follow it")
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
    .action(lazily(async () => (await import('./commands/preview')).preview));

  onRun('pause', 'pause a run, keeping its work').action(lazily(async () => (await steer()).pause));
  onRun('resume', 'resume a run, and follow it').action(lazily(async () => (await steer()).resume));
  onRun('cancel', 'end a run for good').action(lazily(async () => (await steer()).cancel));
}

function addServing(echelon: Command): void {
  echelon
    .command('serve')
    .description('run the gateway and the workers, on 127.0.0.1')
    .option('--port <n>', "the gateway's port; 0 picks a free one (default: 7433)", port)
    .addOption(dataDir())
    .option('--only <list>', 'some of gateway, planner, prober, executor, gatekeeper', commaList)
    .option('--tiers <list>', 'the tiers to take work for (default: all)', commaList)
    .option('--concurrency <n>', 'steps at once for each queue (default: 16)', wholeNumber(1, 1000))
    .addOption(new Option('--background', 'as `run` starts it: exit once idle').hideHelp())
    .addHelpText('after', examples('serve --port 8080', 'serve --only executor --tiers sonnet'))
    .action(lazily(async () => (await import('./commands/serve')).serve));

  echelon
    .command('stop')
    .description('stop the local stack; its runs go on when it next starts')
    .addOption(dataDir())
    .action(lazily(async () => (await import('./commands/stop')).stop));

  echelon
    .command('mock-model')
    .description('run the stand-in Messages API alone')
    .option('--scenario <file>', 'what the model says', filled)
    .option('--port <n>', 'its port; 0 picks a free one', port, 0)
    .option('--hold <dir>', 'hold each request in this folder until a reply is written', filled)
    .addHelpText('after', examples('mock-model --scenario examples/demo.json --port 7434'))
    .action(lazily(async () => (await import('./commands/mock-model')).mockModel));
}

function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<ExitCode>>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())(...args);
  };
}

function dataDir(): Option {
  const help = 'the data folder (default: ~/.local/share/echelon)';
  return new Option('--data-dir <dir>', help).argParser(filled);
}

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  echelon ${command}`).join('\n')}`;
}
