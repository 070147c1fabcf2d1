import { LAPSE_MS } from '@echelon/domain';

const TICK_MS = 1000;
/** A tick that comes later than this found the process stopped, and the rest is not counted. */
const LATE_MS = 250;

/** A time limit that stands still while the machine sleeps. A plain timer would fire on waking. */
export class AwakeTimer {
  private timer?: NodeJS.Timeout;
  private tickedAt = Date.now();
  private longestGapMs = 0;

  constructor(
    limitMs: number,
    private readonly expire: () => void,
  ) {
    this.wait(limitMs);
  }

  /** By the wall clock, since on Linux the others leave a sleep out. */
  get hasSlept(): boolean {
    return Math.max(this.longestGapMs, Date.now() - this.tickedAt) > LAPSE_MS;
  }

  clear(): void {
    clearTimeout(this.timer);
  }

  private wait(leftMs: number): void {
    const tickMs = Math.min(leftMs, TICK_MS);
    this.timer = setTimeout(() => {
      const gapMs = Date.now() - this.tickedAt;
      this.tickedAt += gapMs;
      this.longestGapMs = Math.max(this.longestGapMs, gapMs);
      const countedMs = Math.min(Math.max(gapMs, tickMs), tickMs + LATE_MS);
      if (countedMs >= leftMs) this.expire();
      else this.wait(leftMs - countedMs);
    }, tickMs);
  }
}
