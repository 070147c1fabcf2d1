import { createHash } from 'node:crypto';
import type { Settings } from '@echelon/settings';

/** Differs when a stack started now would behave differently. It reveals none of the secrets. */
export function fingerprintOf(settings: Settings): string {
  const { apiKey, apiBaseUrl, config, sandboxEnabled, databaseUrl, redisUrl } = settings;
  const parts = [
    apiKey,
    apiBaseUrl,
    config,
    sandboxEnabled,
    databaseUrl,
    redisUrl,
    settings.webhooks,
  ];
  return createHash('sha256')
    .update(
      JSON.stringify([
        ...parts,
        settings.githubToken,
        settings.variables,
        ...settings.repositoryAccess.credentials,
      ]),
    )
    .digest('hex');
}
