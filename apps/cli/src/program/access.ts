import { type Command, Option } from 'commander';
import { filled } from '../parsers';
import { dataDir, examples, lazily } from './options';

const tokens = (): Promise<typeof import('../commands/token')> => import('../commands/token');

export function addAccess(echelon: Command): void {
  const token = echelon
    .command('token')
    .description("make, list and revoke the gateway's named tokens");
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
