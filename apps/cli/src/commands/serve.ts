import { join } from 'node:path';
import { Client } from '@echelon/client';
import { isLoopback, type ServeFlags, Settings, tokenFrom } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { dashboardLink } from '../sign-in-link';
import { aborted, Interrupted, interruption } from '../signals';
import { type Claim, claimDataFolder } from '../stack/claim';
import { prepareDataFolder } from '../stack/data-folder';
import { untilIdle } from '../stack/idle';
import { hintFor } from '../view/hint';
import { print, tell } from '../view/output';

export async function serve(flags: ServeFlags & { background?: boolean }): Promise<ExitCode> {
  const signal = interruption();
  const settings = new Settings(flags, process.env);
  const isBackground = flags.background ?? false;
  prepareDataFolder(settings.dataDir);

  let claim: Claim | null = null;
  try {
    if (settings.services.includes('gateway')) {
      claim = await claimDataFolder(settings, isBackground, hintFor(flags.dataDir), signal);
    }
    await host(settings, claim, isBackground, signal);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    claim?.release();
  }
  return EXIT.ok;
}

async function host(
  settings: Settings,
  claim: Claim | null,
  isBackground: boolean,
  signal: AbortSignal,
): Promise<void> {
  const token = tokenFrom(settings.dataDir, process.env);
  // Loaded last, since it is slow: a refusal should not wait for it.
  const { boot } = await import('../stack/boot');
  signal.throwIfAborted();
  const stack = await boot(settings, token, signal);

  try {
    const { url } = stack;
    const client = url === null ? null : new Client(url, token);
    claim?.update({ stage: 'up', url });
    const link = client && (await dashboardLink(process.stdout, client));
    print(banner(settings, url, link));
    for (const warning of stack.warnings) tell(`warning: ${warning}`);

    const ends = [aborted(signal)];
    if (isBackground && claim && client) {
      ends.push(untilIdle(settings.dataDir, client, claim, stack.isWatched));
    }
    await Promise.race(ends);
    tell(signal.aborted ? 'Stopping. Signal again to exit at once.' : 'Stopping: nothing to do.');
    claim?.update({ stage: 'closing' });
  } finally {
    await stack.close();
  }
}

function banner(
  { dataDir, services, tiers, host, publicUrl }: Settings,
  url: string | null,
  link: string | null,
): string {
  if (url === null) return `Echelon is up: ${services.join(', ')}, for ${tiers.join(', ')}`;
  return [
    `Echelon is up at ${publicUrl ?? url}`,
    ...(publicUrl === null && isLoopback(host)
      ? []
      : [`  Listening on ${host}, port ${new URL(url).port || 80}`]),
    `  Dashboard ${link}`,
    `  API docs  ${publicUrl ?? url}/docs`,
    `  Token     in ${process.env.ECHELON_TOKEN?.trim() ? 'ECHELON_TOKEN' : join(dataDir, 'token')}`,
    `  Services  ${services.join(', ')}`,
  ].join('\n');
}
