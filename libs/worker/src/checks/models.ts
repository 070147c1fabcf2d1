import { askAccess } from '@echelon/agent';
import { type Defect, unique } from '@echelon/domain';
import { NO_KEY, type Settings } from '@echelon/settings';

/** A missing or rejected key, or else each of this process's tiers that has no usable model. */
export async function checkModels(
  settings: Pick<Settings, 'apiKey' | 'apiBaseUrl' | 'config' | 'tiers'>,
  signal?: AbortSignal,
): Promise<Defect[]> {
  const { apiKey, apiBaseUrl: baseUrl, config } = settings;
  if (apiKey === null) return [{ check: 'key', message: NO_KEY }];

  const chains = config.tiers
    .filter(({ label }) => settings.tiers.includes(label))
    .map(({ label, models }) => ({ tier: label, ids: models.map(({ id }) => id) }));
  const models = unique(chains.flatMap(({ ids }) => ids));
  const access = await askAccess({ apiKey, baseUrl }, models, signal);
  if (access.type === 'unknown') return [];
  if (access.type === 'rejected') return [{ check: 'access', message: access.reason }];

  return chains
    .filter(({ ids }) => ids.every((id) => access.unusable.includes(id)))
    .map(({ tier, ids }) => ({
      check: 'models',
      tier,
      message:
        `The API offers this key no model of tier "${tier}" (${ids.join(', ')}). Get the key ` +
        'access to one of them, or list other models under "tiers" in the config file.',
    }));
}
