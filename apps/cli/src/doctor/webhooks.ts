import { type Settings, SetupError } from '@echelon/settings';
import { type Finding, ok, warning } from './finding';

/** Only a warning, since this may be a worker's machine, which needs none of the variables. */
export function examineWebhooks(settings: Settings): Finding[] {
  try {
    const names = settings.webhooks.map(({ name }) => name);
    return names.length > 0 ? [ok('webhooks', names.join(', '))] : [];
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return [warning('webhooks', `A gateway would not start here. ${error.message}`)];
  }
}
