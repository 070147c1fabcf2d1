// What the declarations of commands share.
import { type Command, Option } from 'commander';
import type { ExitCode } from '../exit';
import { filled } from '../parsers';

export const ID_HELP = "a run's id, or its first 4 characters or more";
export const NODE_HELP = "a node's id, such as root/api/routes, or its end, such as routes";
export const JSON_HELP = 'print only the final run on stdout, as JSON';

/** Declares a command that acts on one run. */
export function onRun(
  parent: Command,
  name: string,
  description: string,
  jsonHelp = JSON_HELP,
): Command {
  return parent
    .command(name)
    .description(description)
    .argument('<id>', ID_HELP, filled)
    .showHelpAfterError('Add --help to see the usage. `echelon list` gives the ids of runs.')
    .addOption(dataDir())
    .option('--json', jsonHelp);
}

export function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<ExitCode>>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load())(...args);
  };
}

export function dataDir(): Option {
  const help = 'the data folder (default: ~/.local/share/echelon)';
  return new Option('--data-dir <dir>', help).argParser(filled);
}

export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  echelon ${command}`).join('\n')}`;
}
