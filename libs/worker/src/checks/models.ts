import { type Access, askAccess } from '@echelon/agent';
import { type Defect, type Tier, unique } from '@echelon/domain';
import { NO_KEY, type Settings } from '@echelon/settings';

type ModelSettings = Pick<Settings, 'apiKey' | 'apiBaseUrl' | 'config' | 'tiers'>;

/** A missing or rejected key, or else each of this process's tiers that has no usable model. */
export async function checkModels(
  settings: ModelSettings,
  signal?: AbortSignal,
): Promise<Defect[]> {
  const access = await accessOf(settings, signal);
  if (access === null) return [{ check: 'key', message: NO_KEY }];
  if (access.type === 'unknown') return [];
  if (access.type === 'rejected') return [{ check: 'access', message: access.reason }];
  return tiersOf(settings).flatMap((tier) => checkTier(tier, access.unusable) ?? []);
}

/** What the API says of the key and of this process's models. Null without a key. */
export async function accessOf(
  settings: ModelSettings,
  signal?: AbortSignal,
  limitMs?: number,
): Promise<Access | null> {
  const { apiKey, apiBaseUrl: baseUrl } = settings;
  const models = unique(tiersOf(settings).flatMap((tier) => tier.models.map(({ id }) => id)));
  return apiKey === null ? null : askAccess({ apiKey, baseUrl }, models, signal, limitMs);
}

export function checkTier({ label: tier, models }: Tier, unusable: string[]): Defect | null {
  const ids = models.map(({ id }) => id);
  if (!ids.every((id) => unusable.includes(id))) return null;
  const message =
    `The API offers this key no model of tier "${tier}" (${ids.join(', ')}). Get the key ` +
    'access to one of them, or list other models under "tiers" in the config file.';
  return { check: 'models', tier, message };
}

function tiersOf({ config, tiers }: ModelSettings): Tier[] {
  return config.tiers.filter(({ label }) => tiers.includes(label));
}
