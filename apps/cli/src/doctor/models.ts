import type { Access } from '@echelon/agent';
import type { Tier } from '@echelon/domain';
import type { Settings } from '@echelon/settings';
import { checkTier } from '@echelon/worker';
import { SET_A_KEY } from '../stack/connect';
import { failed, type Finding, ok, skipped, warning } from './finding';

/** `access` is null without a key. */
export function judgeKey(access: Access | null, { apiKey, apiBaseUrl }: Settings): Finding {
  if (access === null) return failed('key', SET_A_KEY);
  if (/[^ -~]/.test(apiKey ?? '')) {
    return failed('key', 'ANTHROPIC_API_KEY holds a character that no key has. Paste it again.');
  }
  if (access.type === 'rejected') return failed('key', access.reason);
  const api = apiBaseUrl ? 'The API at ANTHROPIC_BASE_URL' : 'The API';
  if (access.type === 'accepted') return ok('key', `${api} accepts it.`);
  if (access.outage === undefined) {
    const fix = apiBaseUrl ? ' Check that the address is right, and does not end in /v1.' : '';
    return warning(
      'key',
      `${api} does not list its models, so only --live can test the key.${fix}`,
    );
  }
  const suspects = `the network, ${apiBaseUrl ? 'ANTHROPIC_BASE_URL' : 'any proxy'}`;
  return failed(
    'key',
    `${api} cannot be reached: ${access.outage}. Check ${suspects} and the status of the API.`,
  );
}

export function judgeTier(tier: Tier, access: Access | null): Finding {
  const check = `tier ${tier.label}`;
  if (access?.type !== 'accepted')
    return skipped(check, 'It needs the list of models for the key.');
  const defect = checkTier(tier, access.unusable);
  if (defect) return failed(check, defect.message);

  const ids = tier.models.map(({ id }) => id);
  const usable = ids.filter((id) => !access.unusable.includes(id)).join(', ');
  const lacking = ids.filter((id) => access.unusable.includes(id)).join(', ');
  if (lacking === '') return ok(check, usable);
  return warning(
    check,
    `The API does not offer this key ${lacking}, so runs use ${usable}. Get the key access, or ` +
      'list only those under "tiers" in the config file.',
  );
}
