import { type Command, Option } from 'commander';
import { filled, limit, wholeNumber } from '../parsers';
import { dataDir, examples, JSON_HELP, lazily } from './options';

export function addRunning(echelon: Command): void {
  echelon
    .command('run')
    .summary('submit a request and follow it to a branch')
    .description('Submits a request and follows it. Starts the local stack if none is up.')
    .argument('[prompt]', 'what to build, in quotes (default: standard input)')
    // So that a prompt without its quotes gets a better error than "too many arguments".
    .allowExcessArguments()
    .option('--file <path>', 'read the prompt from this file', filled)
    .addOption(
      new Option('--plan-only', 'stop at the plan and its forecast; `approve` goes on').conflicts(
        'approvePlan',
      ),
    )
    .option('-d, --detach', "print the run's id, and do not follow it")
    .option('--repo <path-or-url>', 'the git repository', filled, '.')
    .addOption(new Option('--new-repo', 'start in an empty one').conflicts(['repo', 'ref']))
    .option('--ref <ref>', 'the branch, tag or commit to start from (default: HEAD)')
    .option(
      '--issue <url>',
      'add this GitHub issue to the prompt, which may then be left out',
      filled,
    )
    .option('--pr', 'once it has succeeded, push to GitHub and open a draft pull request')
    .option('--budget-usd <n>', 'the most to spend, or "none" (default: 20)', limit)
    .option('--budget-minutes <n>', 'the most time to work for (default: none)', limit)
    .option('--priority <id>', 'the priority that it serves (default: none)', filled)
    .option('--max-depth <n>', 'how deep the plan may go (default: 3)', wholeNumber())
    .option(
      '--max-concurrency <n>',
      'the most leaves executing at once (default: 4, more if slots stay idle)',
      wholeNumber(),
    )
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
    .addHelpText(
      'after',
      examples(
        'run "Add a --verbose flag" --budget-usd 5',
        'run --file task.md --plan-only',
        'run --issue https://github.com/acme/app/issues/7 --pr',
        'run --detach --yes < task.md',
      ),
    )
    .action(lazily(async () => (await import('../commands/run')).run));

  echelon
    .command('init')
    .description('write a first .echelon.yml, with the setup and checks that the repository shows')
    .option('--repo <path>', 'the git repository', filled, '.')
    .addHelpText('after', examples('init', 'init --repo ../shop'))
    .action(lazily(async () => (await import('../commands/init')).init));

  echelon
    .command('demo')
    .description('do a whole run against a scripted model; needs no key')
    .option('--scenario <file>', 'what the model says (default: the bundled one)', filled)
    .option('--json', JSON_HELP)
    .addHelpText('after', examples('demo'))
    .action(lazily(async () => (await import('../commands/demo')).demo));
}
