import { hash } from 'node:crypto';
import type { Settings } from '@echelon/settings';

/** Differs when a stack started now would behave differently. It reveals none of the secrets. */
export function fingerprintOf(settings: Settings): string {
  const parts = [
    ...[settings.apiKey, settings.apiBaseUrl, settings.config, settings.sandboxEnabled],
    ...[settings.databaseUrl, settings.redisUrl, settings.webhooks, settings.githubToken],
    ...[settings.variables, ...settings.repositoryAccess.credentials],
  ];
  return hash('sha256', JSON.stringify(parts));
}
