import { type Command, Option } from 'commander';
import { filled } from '../parsers';
import { dataDir, examples, lazily, onRun } from './options';

const tokens = (): Promise<typeof import('../commands/token')> => import('../commands/token');
const logins = (): Promise<typeof import('../commands/login')> => import('../commands/login');

export function addAccess(echelon: Command): void {
  echelon
    .command('login')
    .summary('use a gateway on another machine from now on')
    .description(
      'Keeps a token for a gateway, which later commands then use. It asks for the token, or reads ' +
        'it from standard input. With no URL, it says who you are logged in as.',
    )
    .argument('[url]', "the gateway's address", filled)
    .addOption(dataDir())
    .addHelpText('after', examples('login https://echelon.example.com < token-file'))
    .action(lazily(async () => (await logins()).login));
  echelon
    .command('logout')
    .description('forget the login, and go back to the local stack')
    .addOption(dataDir())
    .addHelpText('after', examples('logout'))
    .action(lazily(async () => (await logins()).logout));
  onRun(echelon, 'fetch', "bring a run's branches into a local repository")
    .option('--repo <path>', 'the repository (default: the one uploaded, or else this one)', filled)
    .addHelpText('after', examples('fetch ID'))
    .action(lazily(async () => (await import('../commands/fetch')).fetch));

  const token = echelon
    .command('token')
    .description("make, list and revoke the gateway's named tokens")
    .addHelpText(
      'after',
      examples('token create release-bot --scope agent', 'token list', 'token revoke release-bot'),
    );
  token
    .command('create')
    .description('make a token, and print it this once')
    .argument('<name>', 'the name that its actions are recorded under', filled)
    .addOption(
      new Option('--scope <scope>', 'read; agent, which also submits; or full')
        .choices(['read', 'agent', 'full'])
        .default('read'),
    )
    .addOption(dataDir())
    .option('--json', 'print it as JSON')
    .addHelpText('after', examples('token create release-bot --scope agent'))
    .action(lazily(async () => (await tokens()).create));
  token
    .command('list')
    .description('list the tokens, with those that were revoked')
    .addOption(dataDir())
    .option('--json', 'print them as JSON')
    .action(lazily(async () => (await tokens()).list));
  token
    .command('revoke')
    .description('end a token, with its sockets, sign-ins and preview links')
    .argument('<name>', "the token's name", filled)
    .addOption(dataDir())
    .action(lazily(async () => (await tokens()).revoke));
}
