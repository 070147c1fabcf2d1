import { queueKeysOf, queueName, type Service } from '@echelon/domain';
import type { Settings } from '@echelon/settings';

export { queueName };
export const OUTCOMES = 'outcomes';

export const webhookQueue = (endpoint: string): string => `webhook.${endpoint}`;

/** The step queues that a service takes from, in a process that serves these tiers. */
export function queuesOf(service: Service, { tiers }: Settings): string[] {
  return queueKeysOf(service, tiers).map(({ tier }) => queueName(service, tier));
}
