import { type Command, Option } from 'commander';
import { commaList, filled, wholeNumber } from '../parsers';
import { dataDir, examples, lazily } from './options';

const port = wholeNumber(0, 65_535);

export function addServing(echelon: Command): void {
  echelon
    .command('serve')
    .description('run the gateway and the workers')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)', filled)
    .option('--port <n>', "the gateway's port; 0 picks a free one (default: 7433)", port)
    .option('--monitor-port <n>', "a port for this process's health and metrics", port)
    .option('--public-url <url>', 'where people reach the gateway, for its links', filled)
    .addOption(dataDir())
    .option('--only <list>', 'some of gateway, planner, prober, executor, gatekeeper', commaList)
    .option('--tiers <list>', 'the tiers to take work for (default: all)', commaList)
    .option('--concurrency <n>', 'steps at once for each queue (default: 16)', wholeNumber(1, 1000))
    .addOption(new Option('--background', 'as `run` starts it: exit once idle').hideHelp())
    .addHelpText('after', examples('serve --port 8080', 'serve --only executor --tiers sonnet'))
    .action(lazily(async () => (await import('../commands/serve')).serve));

  echelon
    .command('stop')
    .description('stop the local stack; its runs go on when it next starts')
    .addOption(dataDir())
    .addHelpText('after', examples('stop'))
    .action(lazily(async () => (await import('../commands/stop')).stop));

  echelon
    .command('mock-model')
    .description('run the stand-in Messages API, with --scenario or --hold')
    .option('--scenario <file>', 'what the model says', filled)
    .option('--port <n>', 'its port; 0 picks a free one', port, 0)
    .option('--hold <dir>', 'hold each request in this folder until a reply is written', filled)
    .addHelpText('after', examples('mock-model --scenario examples/demo.json --port 7434'))
    .action(lazily(async () => (await import('../commands/mock-model')).mockModel));
}
