import { setTimeout as sleep } from 'node:timers/promises';
import { type Settings, SetupError } from '@echelon/settings';
import type { Hint } from '../view/hint';
import { fingerprintOf } from './fingerprint';
import { type Gateway, type GatewayRecord, gatewaysOf } from './roster';

const PATIENCE_MS = 60_000;
const MAX_BACKOFF_MS = 200;

export interface Claim {
  update(change: Partial<GatewayRecord>): void;
  release(): void;
}

/** Records this process as a gateway of the data folder, and as its private database's only user. */
export async function claimDataFolder(
  settings: Settings,
  isBackground: boolean,
  hint: Hint,
  signal: AbortSignal,
): Promise<Claim> {
  const roster = gatewaysOf(settings.dataDir);
  const record: GatewayRecord = {
    stage: 'starting',
    url: null,
    hasPrivateDatabase: settings.databaseUrl === null,
    isBackground,
    fingerprint: fingerprintOf(settings),
  };
  const isRival = (other: Gateway): boolean =>
    record.hasPrivateDatabase && other.hasPrivateDatabase;

  for (const deadline = Date.now() + PATIENCE_MS; ; signal.throwIfAborted()) {
    roster.enter(record);
    const rival = roster.others().find(isRival);
    if (!rival) break;

    roster.leave();
    if (rival.stage === 'up' || Date.now() > deadline) {
      throw new SetupError(
        `Echelon is already running on the data folder ${settings.dataDir} ` +
          `(process ${rival.pid}${rival.url ? `, at ${rival.url}` : ''}). ` +
          `Use that one, give this one another --data-dir, or stop it first:\n  ${hint('stop')}`,
      );
    }
    // The rival is on its way up or down, or saw this process and stepped back too.
    await sleep(Math.random() * MAX_BACKOFF_MS);
  }

  return {
    update: (change) => roster.enter(Object.assign(record, change)),
    release: () => roster.leave(),
  };
}
