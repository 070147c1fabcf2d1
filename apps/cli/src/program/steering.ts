import { type Command, Option } from 'commander';
import { filled, limit, wholeNumber } from '../parsers';
import { examples, lazily, NODE_HELP, onRun } from './options';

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

const ITEM_HELP = 'its id, such as plan-31, or its node; needed only if several wait';
const FIELDS = ['brief', 'plan', 'preview', 'finding'];

export function addSteering(echelon: Command): void {
  const steer = (): Promise<typeof import('../commands/steer')> => import('../commands/steer');
  const verdicts = (): Promise<typeof import('../commands/approve')> =>
    import('../commands/approve');

  onRun(echelon, 'watch', 'follow a run, and answer what it asks')
    .addHelpText('after', examples('watch ID', 'watch ID --json > run.json'))
    .action(lazily(async () => (await steer()).watch));

  onRun(echelon, 'approve', 'approve a goal, a plan or finished work, and follow the run')
    .argument('[item]', ITEM_HELP, filled)
    .option('--note <text>', 'what the agents should know')
    .addHelpText('after', examples('approve ID', 'approve ID root/api'))
    .action(lazily(async () => (await verdicts()).approve));

  onRun(echelon, 'reject', 'send one of those back, and follow the run')
    .argument('[item]', ITEM_HELP, filled)
    .option('--note <text>', 'what should change')
    .addHelpText('after', examples('reject ID --note "One leaf is enough"'))
    .action(lazily(async () => (await verdicts()).reject));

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
    .option('--dry-run', 'list the nodes that the edit would reach, and send nothing')
    .addHelpText(
      'after',
      examples(
        'edit ID root',
        'edit ID root/api --dry-run',
        'edit ID root/api --field plan "Drop the cache"',
      ),
    )
    .action(lazily(async () => (await import('../commands/edit')).edit));

  onRun(echelon, 'skip-previews', 'drop the previews that a run has yet to make')
    .addHelpText('after', examples('skip-previews ID'))
    .action(lazily(async () => (await steer()).skipPreviews));

  onRun(echelon, 'budget', "set a run's limits, and follow it")
    .option('--usd <n>', 'the new total in dollars, or "none"', limit)
    .option('--minutes <n>', 'the new total in minutes, or "none"', limit)
    .addHelpText('after', examples('budget ID --usd 40', 'budget ID --minutes none'))
    .action(lazily(async () => (await steer()).budget));

  onRun(echelon, 'pause', 'pause a run, keeping its work')
    .addHelpText('after', examples('pause ID'))
    .action(lazily(async () => (await steer()).pause));

  onRun(echelon, 'resume', 'resume a run, and follow it')
    .addHelpText('after', examples('resume ID'))
    .action(lazily(async () => (await steer()).resume));

  onRun(echelon, 'cancel', 'end a run for good')
    .addHelpText('after', examples('cancel ID'))
    .action(lazily(async () => (await steer()).cancel));
}
