import { Argument, type Command, Option } from 'commander';
import { filled } from '../parsers';
import { dataDir, examples, lazily, onRun } from './options';

const CALL_HELP = "the call's id, such as answer-31";

export function addSelfAudit(echelon: Command): void {
  const load = (): Promise<typeof import('../commands/self-audit')> =>
    import('../commands/self-audit');

  echelon
    .command('self-audit')
    .description('score automatic answers and recommendations, and list the latest')
    .argument('[id]', "a run's id, to list all of its calls instead", filled)
    .addOption(new Option('--kind <kind>', 'only these').choices(['answer', 'recommendation']))
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .addHelpText('after', examples('self-audit', 'self-audit ID --kind answer'))
    .action(lazily(async () => (await load()).selfAudit));

  onRun(echelon, 'overturn', 'replace an automatic answer with your own, and follow the run')
    .argument('<call>', CALL_HELP, filled)
    .argument('<answer>', 'your answer; for paths, allow or refuse', filled)
    .addHelpText('after', examples('overturn ID answer-31 "Keep the old flag too"'))
    .action(lazily(async () => (await load()).overturn));

  onRun(echelon, 'grade', 'say whether an automatic answer or a recommendation was right')
    .argument('<call>', CALL_HELP, filled)
    .addArgument(new Argument('<grade>').choices(['validated', 'contradicted']))
    .option('--note <text>', 'why', filled)
    .addHelpText('after', examples('grade ID answer-31 contradicted --note "We never use blue"'))
    .action(lazily(async () => (await load()).grade));
}
