import { log } from '../log';

const QUIET_MS = 10_000;

let quietUntil = 0;

/** All queues share one server, and meet its trouble together and often. It is told now and then. */
export function warnOfQueue(err: unknown, queue?: string): void {
  if (Date.now() < quietUntil) return;
  quietUntil = Date.now() + QUIET_MS;
  log.warn({ err, queue }, 'A queue is unavailable.');
}
