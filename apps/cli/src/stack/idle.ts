import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@echelon/client';
import type { Claim } from './claim';
import { clientsOf } from './roster';

const IDLE_MS = 10_000;
const POLL_MS = 2000;
const BLIND_MS = 5 * 60_000;
/** Covers a webhook's first three retries. Later ones wait until the stack is next up. */
const WEBHOOK_MS = 6 * 60_000;

/** Whether another command is using the stack, or it has work in hand. */
export async function isBusy(dataDir: string, client: Client): Promise<boolean> {
  // In this order, a command that submits and leaves in between is not missed.
  if (clientsOf(dataDir).others().length > 0) return true;
  for await (const { id, status } of client.allRuns(['running', 'paused'])) {
    if (status === 'running') return true;
    // A pause lets model calls finish. Cutting one would charge its whole reservation.
    const { nodes } = await client.get(id);
    if (nodes.some((node) => node.status === 'running')) return true;
  }
  return client.pullRequest.isAnyOpening();
}

async function hasWebhookDue(client: Client): Promise<boolean> {
  const { endpoints } = await client.webhooks.list();
  return endpoints.some(
    ({ nextAttemptAt: at }) => at !== null && Date.parse(at) < Date.now() + WEBHOOK_MS,
  );
}

/** Resolves once the stack has had nothing to do for a while, with its record saying `closing`. */
export async function untilIdle(
  dataDir: string,
  client: Client,
  claim: Claim,
  isWatched: () => boolean,
): Promise<void> {
  let busyAt = Date.now();
  let answeredAt = Date.now();
  const clients = clientsOf(dataDir);
  let stamp = clients.stamp();
  // Most commands come and go between two looks.
  const wasVisited = (): boolean => {
    const before = stamp;
    stamp = clients.stamp();
    return stamp !== before;
  };
  const look = async (): Promise<boolean> => {
    try {
      const isNeeded =
        wasVisited() ||
        isWatched() ||
        (await isBusy(dataDir, client)) ||
        (await hasWebhookDue(client));
      if (isNeeded) busyAt = Date.now();
      answeredAt = Date.now();
      return answeredAt - busyAt >= IDLE_MS;
    } catch {
      // A database that is briefly away is no reason to leave, but one that stays away is.
      return Date.now() - answeredAt >= BLIND_MS;
    }
  };

  for (;;) {
    await sleep(POLL_MS);
    if (!(await look())) continue;
    // Shut the door and look again: a command may have read the record just before.
    claim.update({ stage: 'closing' });
    if (await look()) return;
    claim.update({ stage: 'up' });
  }
}
