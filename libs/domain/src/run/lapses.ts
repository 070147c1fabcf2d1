import type { Run } from './state';
import { isActive } from './status';

/** A time in which no gateway was alive and awake. */
export interface Lapse {
  from: number;
  until: number;
}

/** A busy machine can stand still for less than this, so a shorter gap is no lapse. */
export const LAPSE_MS = 5000;

/** How much of the time since its last event an active run has lost to lapses. */
export function sleptMs(run: Run, lapses: Lapse[], now: number): number {
  if (!isActive(run)) return 0;
  return lapses
    .map(({ from, until }) => Math.min(until, now) - Math.max(from, run.at))
    .filter((ms) => ms >= LAPSE_MS)
    .reduce((total, ms) => total + ms, 0);
}
