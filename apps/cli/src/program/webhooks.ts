import type { Command } from 'commander';
import { filled } from '../parsers';
import { dataDir, examples, lazily } from './options';

const NAME_HELP = "the endpoint's name in the config file";

export function addWebhooks(echelon: Command): void {
  const load = (): Promise<typeof import('../commands/webhooks')> => import('../commands/webhooks');
  const webhooks = echelon
    .command('webhooks')
    .description('list, test and retry the messages that tell of runs')
    .addHelpText('after', examples('webhooks', 'webhooks test team', 'webhooks retry team'));
  const command = (name: string, description: string): Command =>
    webhooks
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .addOption(dataDir())
      .option('--json', 'print it as JSON');

  command('list', 'list the endpoints, and what they have not taken (the default)').action(
    lazily(async () => (await load()).list),
  );
  command('test', 'send a test message, and say how it went')
    .argument('<name>', NAME_HELP, filled)
    .action(lazily(async () => (await load()).test));
  command('retry', 'send all that an endpoint has not taken, now')
    .argument('<name>', NAME_HELP, filled)
    .action(lazily(async () => (await load()).retry));
}
