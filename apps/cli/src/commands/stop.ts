import { dataDirFrom } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { stopStack } from '../stack/background';
import { gatewaysOf } from '../stack/roster';
import { print } from '../view/output';

export async function stop(flags: { dataDir?: string }): Promise<ExitCode> {
  const dataDir = dataDirFrom(flags.dataDir, process.env);
  const gateways = gatewaysOf(dataDir).others();
  await Promise.all(gateways.map(stopStack));
  print(
    gateways.length > 0
      ? 'The local stack has stopped. Unfinished runs go on when it next starts.'
      : `No local stack is running on ${dataDir}.`,
  );
  return EXIT.ok;
}
