// What a worker says of itself, and which of its queues that lets it take from.
import type { Service } from '../step/step';

export const ATTESTATION_MS = 15_000;
export const RENEWAL_MS = ATTESTATION_MS / 3;

/** What a check has found wrong. `key` is a missing key, and `access` one that the API rejects. */
export interface Defect {
  check: 'git' | 'disk' | 'schema' | 'sandbox' | 'key' | 'access' | 'models';
  /** For `models`, the tier that has none. */
  tier?: string;
  /** The cause and the fix. */
  message: string;
}

/** One service in one process. */
export interface Attestation {
  id: string;
  service: Service;
  /** The tiers that it was started for. */
  tiers: string[];
  /** Steps at once, for each queue. */
  slots: number;
  defects: Defect[];
  toolchains: string[];
}

export interface StoredAttestation extends Attestation {
  /** By the database's clock, which is the one that a claim is held to. */
  expiresInMs: number;
}

/** A queue of steps. The tier is null for those that use no model. */
export interface QueueKey {
  service: Service;
  tier: string | null;
}

/** The queues of a service that is started for these tiers. */
export function queueKeysOf(service: Service, tiers: string[]): QueueKey[] {
  const plain = service === 'gateway' || service === 'gatekeeper' ? [null] : [];
  return [...(service === 'gateway' ? [] : tiers), ...plain].map((tier) => ({ service, tier }));
}

export function isSameQueue(a: QueueKey, b: QueueKey): boolean {
  return a.service === b.service && a.tier === b.tier;
}

export function isCurrent({ expiresInMs }: StoredAttestation): boolean {
  return expiresInMs > 0;
}

/** Those of the defects that keep a worker from this queue. */
export function defectsOn({ service, tier }: QueueKey, defects: Defect[]): Defect[] {
  return defects.filter((defect) => {
    switch (defect.check) {
      case 'sandbox':
        return service !== 'gateway';
      case 'key':
      case 'access':
        return tier !== null;
      case 'models':
        return tier === defect.tier;
      default:
        return true;
    }
  });
}

/** The queues that it may take from for as long as it is current. */
export function attestedQueues({ service, tiers, defects }: Attestation): QueueKey[] {
  return queueKeysOf(service, tiers).filter((queue) => defectsOn(queue, defects).length === 0);
}
