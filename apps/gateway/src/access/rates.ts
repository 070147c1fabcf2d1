import { Settings } from '@echelon/settings';
import { Injectable } from '@nestjs/common';
import { ProblemError } from '../http/problems';

const WINDOW_MS = 60_000;

/** Reads and writes count apart, so that a loop that polls cannot keep anyone from cancelling. */
const SETTING_OF = {
  reads: 'requestsPerMinute',
  writes: 'requestsPerMinute',
  runs: 'runsPerMinute',
} as const;

/** Counts what each token does at this gateway, in minutes that start with its first request. */
@Injectable()
export class Rates {
  private readonly windows = new Map<string, { endsAt: number; count: number }>();

  constructor(private readonly settings: Settings) {}

  /** Throws a 429 if it is one too many. */
  count(name: string, kind: keyof typeof SETTING_OF, now = performance.now()): void {
    const key = `${kind} ${name}`;
    let window = this.windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { endsAt: now + WINDOW_MS, count: 0 };
      this.windows.set(key, window);
    }
    const limit = this.settings.config.limits[SETTING_OF[kind]];
    if (++window.count <= limit) return;

    const seconds = Math.ceil((window.endsAt - now) / 1000);
    const error = new ProblemError(
      429,
      `The token "${name}" is over the limit of ${limit} ${kind} a minute. Try again in ` +
        `${seconds} s, or have the operator raise limits.${SETTING_OF[kind]}.`,
    );
    error.headers['Retry-After'] = String(seconds);
    throw error;
  }
}
