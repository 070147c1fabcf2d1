// The commands and their flags. Each one's code is loaded only when it runs, to keep --help quick.
import { Command } from 'commander';
import { version } from '../installation';
import { addAccess } from './access';
import { addBoard } from './board';
import { addDoctor } from './doctor';
import { addFleet } from './fleet';
import { addMcp } from './mcp';
import { addOperating } from './operating';
import { addReading } from './reading';
import { addResults } from './results';
import { addRunning } from './running';
import { addSelfAudit } from './self-audit';
import { addServing } from './serving';
import { addSteering } from './steering';
import { addWebhooks } from './webhooks';

const HELP = `
Examples:
  echelon demo
  echelon run "Add a --verbose flag" --budget-usd 5
  echelon run --file task.md --repo ../shop --plan-only
  echelon status
  echelon help run

Environment:
  ANTHROPIC_API_KEY  the key that runs spend on
  ECHELON_URL        a gateway to use instead of the local stack, with ECHELON_TOKEN
  ECHELON_CONFIG     the config file (default: config.yml in the data folder)

Exit codes: 0 succeeded, 1 failed or cancelled, 2 bad input, 3 needs a person,
130 interrupted.`;

export function program(): Command {
  const echelon = new Command('echelon')
    .description('Turns a request on a git repository into one reviewed branch, within a budget.')
    .version(version())
    .addHelpText('after', HELP)
    .showHelpAfterError('Add --help to see the usage.')
    // Names alone leave room for the descriptions in 80 columns.
    .configureHelp({ subcommandTerm: (command) => command.name() })
    // So that --version after a command is that command's own flag.
    .enablePositionalOptions()
    .exitOverride();

  addRunning(echelon.commandsGroup('Start a run:'));
  addDoctor(echelon);
  addReading(echelon.commandsGroup('Look at runs:'));
  addSteering(echelon.commandsGroup('Steer a run:'));
  addBoard(echelon.commandsGroup('Priorities:'));
  addSelfAudit(echelon.commandsGroup('Check what was decided for you:'));
  addResults(echelon.commandsGroup('Take the result:'));
  addAccess(echelon.commandsGroup('Access:'));
  addServing(echelon.commandsGroup('Servers:'));
  addMcp(echelon);
  addFleet(echelon);
  addWebhooks(echelon);
  addOperating(echelon.commandsGroup('Stored runs:'));
  return echelon.commandsGroup('Help:').helpCommand(true);
}
