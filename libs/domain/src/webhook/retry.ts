// What follows an attempt to deliver a webhook.

const [MINUTE, HOUR] = [60_000, 3_600_000];
const LONGEST_MS = 24 * HOUR;
const WAITS_MS = [
  ...[5000, 30_000, 5 * MINUTE, 30 * MINUTE],
  ...[2 * HOUR, 5 * HOUR, 10 * HOUR, LONGEST_MS, LONGEST_MS],
];
const JITTER = 0.1;
const GONE = 410;

export interface FailedAttempt {
  /** Null if there was no answer. */
  status: number | null;
  /** The answer's Retry-After header. */
  retryAfter: string | null;
  /** The cause and the fix. It holds nothing of the endpoint's address or of its answer's body. */
  error: string;
}

/** The wait before the next attempt, or null to give up. `random` is from 0 to 1. */
export function webhookRetryMs(
  attempts: number,
  { status, retryAfter }: Omit<FailedAttempt, 'error'>,
  { now, random }: { now: number; random: number },
): number | null {
  const waitMs = WAITS_MS[attempts - 1];
  if (waitMs === undefined || status === GONE) return null;
  const askedMs = Math.min(askedMsOf(retryAfter ?? '', now), LONGEST_MS);
  return Math.round(Math.max(waitMs, askedMs) * (1 + JITTER * random));
}

/** The header holds seconds or a date. */
function askedMsOf(header: string, now: number): number {
  return /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now || 0;
}
