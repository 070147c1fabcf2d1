import { Client } from '@echelon/client';
import { dataDirFrom, Settings, SetupError, tokenFrom } from '@echelon/settings';
import { type Remote, remoteGateway } from '../remote/address';
import { type Hint, hintFor } from '../view/hint';
import { tell } from '../view/output';
import { awaitGateway, type LiveGateway, startBackground, stopStack } from './background';
import { prepareDataFolder } from './data-folder';
import { fingerprintOf } from './fingerprint';
import { holdStack } from './hold';
import { isBusy } from './idle';
import { gatewaysOf } from './roster';

const HEALTH_TIMEOUT_MS = 10_000;
export const SET_A_KEY =
  'ANTHROPIC_API_KEY is not set, and a run cannot call a model without it. Create a key at ' +
  'https://console.anthropic.com/settings/keys, then:\n  export ANTHROPIC_API_KEY=...';

export interface Connection {
  client: Client;
  hint: Hint;
  dataDir: string;
}

export interface Purpose {
  /** The command sets models to work, so a stack without a key would be of no use to it. */
  needsKey?: boolean;
  /** It tries out the config or the environment, so a stack that has older ones would mislead. */
  needsSettings?: boolean;
  /** Throws if the input is so plainly bad that no stack should be started for it. */
  checkLocally?: () => Promise<void>;
}

/** Reaches ECHELON_URL or the login's gateway, or else the data folder's gateway, which is started if none is up. */
export async function connect(
  dataDirFlag: string | undefined,
  signal: AbortSignal,
  purpose: Purpose = {},
): Promise<Connection> {
  const dataDir = dataDirFrom(dataDirFlag, process.env);
  const hint = hintFor(dataDirFlag);
  const elsewhere = remoteGateway(dataDir, process.env);
  const client = elsewhere ? await remote(elsewhere) : await local(dataDir, hint, signal, purpose);
  return { client, hint, dataDir };
}

/** Whether its gateway leaves once idle, and takes its links with it. */
export function isOnBackgroundStack({ client, dataDir }: Connection): boolean {
  const gateways = gatewaysOf(dataDir).others();
  return gateways.some(({ url, isBackground }) => isBackground && url === client.url);
}

async function remote({ url, token, wayOut }: Remote): Promise<Client> {
  const client = new Client(url, token);
  const health = await fetch(`${client.url}/healthz`, {
    signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS),
  }).catch(() => null);
  if (health) return client;
  throw new SetupError(`Nothing answers at ${url}, ${wayOut} to use the local stack.`);
}

async function local(
  dataDir: string,
  hint: Hint,
  signal: AbortSignal,
  { needsKey = false, needsSettings = needsKey, checkLocally }: Purpose,
): Promise<Client> {
  prepareDataFolder(dataDir);
  holdStack(dataDir);
  const token = tokenFrom(dataDir, process.env);
  const reach = (): Promise<LiveGateway> =>
    awaitGateway(
      dataDir,
      async () => {
        await checkLocally?.();
        const { apiKey } = new Settings({ dataDir }, process.env);
        if (needsKey && apiKey === null) throw new SetupError(SET_A_KEY);
        tell('Starting the local stack…');
        return startBackground(dataDir, process.env);
      },
      signal,
    );

  const gateway = await reach();
  const client = new Client(gateway.url, token);
  if (!needsSettings || !isStale(gateway, dataDir, needsKey)) return client;

  if (await isBusy(dataDir, client)) {
    tell(
      'warning: The local stack is busy, so it keeps the key and config that it started with. ' +
        `To use the present ones, first run: ${hint('stop')}`,
    );
    return client;
  }
  await stopStack(gateway);
  return new Client((await reach()).url, token);
}

/** A person who has just put a key or the config right expects the next command to use it. */
function isStale(gateway: LiveGateway, dataDir: string, needsKey: boolean): boolean {
  if (!gateway.isBackground) return false;
  const settings = new Settings({ dataDir }, process.env);
  // A shell without the key that the command needs would only take the stack's away.
  const hasKey = settings.apiKey !== null || (!needsKey && settings.githubToken !== null);
  return hasKey && fingerprintOf(settings) !== gateway.fingerprint;
}
