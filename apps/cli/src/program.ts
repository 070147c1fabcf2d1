// The commands and their flags. Each one's code is loaded only when it runs, to keep --help quick.
import { Argument, Command, Option } from 'commander';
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

const JSON_HELP = 'print only the final run on stdout, as JSON';
const port = wholeNumber(0, 65_535);

export function program(): Command {
  const echelon = new Command('echelon')
    .description('Turns a request on a git repository into one reviewed branch, within a budget.')
    .version(version())
    .addHelpText('after', HELP)
    .showHelpAfterError('Add --help to see the usage.')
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
    .option('--no-previews', 'do not preview leaves before executing them')
    .addOption(dataDir())
    .option('--json', JSON_HELP)
    .addHelpText('after', examples('run "Add a --verbose flag" --budget-usd 5'))
    .action(lazily(async () => (await import('./commands/run')).run));

  echelon
    .command('demo')
    .description('do a whole run against a scripted model; needs no key')
    .option('--scenario <file>', 'what the model says (default: the bundled one)', filled)
    .option('--json', JSON_HELP)
    .action(lazily(async () => (await import('./commands/demo')).demo));
}

function addSteering(echelon: Command): void {
  const steer = (): Promise<typeof import('./commands/steer')> => import('./commands/steer');
  const onRun = (name: string, description: string): Command =>
    echelon
      .command(name)
      .description(description)
      .argument('<id>', "the run's id", filled)
      .addOption(dataDir())
      .option('--json', JSON_HELP);

  echelon
    .command('list')
    .description('list runs, newest first')
    .option('--limit <n>', 'the most to show', wholeNumber(1), 20)
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .action(lazily(async () => (await import('./commands/list')).list));

  onRun('watch', 'follow a run').action(lazily(async () => (await steer()).watch));

  onRun('answer', 'decide about a stuck node, and follow the run')
    .argument('<attention>', 'the id of the item that waits for you', filled)
    .addArgument(new Argument('<action>', 'what to do').choices(['retry', 'skip', 'cancel']))
    .option('--note <text>', 'for a retry, guidance for the agent')
    .addHelpText('after', examples('answer ID ATTENTION retry --note "Use the existing parser"'))
    .action(lazily(async () => (await steer()).answer));

  onRun('budget', "set a run's limits, and follow it")
    .option('--usd <n>', 'the new total in dollars, or "none"', limit)
    .option('--minutes <n>', 'the new total in minutes, or "none"', limit)
    .addHelpText('after', examples('budget ID --usd 40', 'budget ID --minutes none'))
    .action(lazily(async () => (await steer()).budget));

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
