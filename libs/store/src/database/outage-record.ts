import { adviceOn, isOutage } from './outage';

/** One lost connection is no news. Trouble must last this long. */
const LASTING_MS = 1000;
/** Whatever failed is tried again within a second or so, so this much quiet means that it worked. */
const QUIET_MS = 2500;

/**
 * What this process's statements have met of late. A success proves nothing: a database with a full
 * disk still answers reads.
 */
export class OutageRecord {
  private last?: { error: unknown; at: number; since: number };

  note(error: unknown, now = Date.now()): void {
    if (!isOutage(error)) return;
    const since = this.last && now - this.last.at <= QUIET_MS ? this.last.since : now;
    this.last = { error, at: now, since };
  }

  /** The cause and the fix of an outage that is going on. */
  reason(now = Date.now()): string | null {
    const { last } = this;
    if (!last || now - last.at > QUIET_MS || last.at - last.since < LASTING_MS) return null;
    return `${adviceOn(last.error)} Work goes on by itself once that is put right.`;
  }
}
