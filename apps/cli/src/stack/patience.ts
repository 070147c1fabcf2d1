import { messageOf, SERVICES } from '@echelon/domain';
import type { Settings } from '@echelon/settings';
import { outlastOutage } from '@echelon/store';
import { log } from '@echelon/worker';

/**
 * Services that run apart wait for a server that is down: their supervisor would only start them
 * again and again. All five in one process are a person's doing, who is told at once.
 */
export function onceReachable<Result>(
  { services }: Settings,
  signal: AbortSignal,
  connect: () => Promise<Result>,
): Promise<Result> {
  if (services.length === SERVICES.length) return connect();
  let told = '';
  return outlastOutage(connect, (error) => {
    signal.throwIfAborted();
    if (messageOf(error) !== told) log.warn(`Waiting to start. ${(told = messageOf(error))}`);
  });
}
