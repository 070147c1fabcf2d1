import { setTimeout as sleep } from 'node:timers/promises';
import { isOutage } from '@echelon/store';
import { log } from './log';

/**
 * Does `work` again and again, a pause apart, whether or not it fails. Returns the function that
 * stops it, and waits for a turn that is under way.
 */
export function repeat(
  what: string,
  pauseMs: number,
  work: () => Promise<void>,
  firstPauseMs = pauseMs,
): () => Promise<void> {
  const stop = new AbortController();
  const loop = (async () => {
    const pause = (ms: number): Promise<boolean> =>
      sleep(ms, true, { signal: stop.signal }).catch(() => false);
    for (let ms = firstPauseMs; await pause(ms); ms = pauseMs) {
      await work().catch((err: unknown) => {
        // An outage is told once, by its watch, and not each second by every loop.
        if (!isOutage(err)) log.warn({ err }, `Could not ${what}. Trying again.`);
      });
    }
  })();
  return () => {
    stop.abort();
    return loop;
  };
}
