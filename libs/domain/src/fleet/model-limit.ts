// How hard the whole fleet may press a model that has answered 429. Calls stop until its
// retry-after has passed, start again at half as many at once, and grow with each round of replies.

const DEFAULT_RETRY_AFTER_MS = 1000;
export const MAX_RETRY_AFTER_MS = 3_600_000;
const GROWTH = 1.25;
/** A limit that has met no 429 for this long says nothing about the provider any more. */
const LAPSE_MS = 300_000;

export interface ModelLimit {
  /** Calls at once. */
  permits: number;
  /** Replies since `permits` last changed. */
  replies: number;
  /** The most calls that were in flight at a 429. Once `permits` passes it, the limit is lifted. */
  peak: number;
  cutAt: number;
  blockedUntil: number;
}

export interface Refused {
  startedAt: number;
  retryAfterMs: number | null;
  /** The model's calls in the whole fleet, this one included. */
  inFlight: number;
}

export type Permit =
  { type: 'go' } | { type: 'blocked'; forMs: number } | { type: 'full'; permits: number };

export function inForce(limit: ModelLimit | null, now: number): ModelLimit | null {
  return limit && now < limit.blockedUntil + LAPSE_MS ? limit : null;
}

export function permitUnder(limit: ModelLimit | null, inFlight: number, now: number): Permit {
  if (!limit) return { type: 'go' };
  if (now < limit.blockedUntil) return { type: 'blocked', forMs: limit.blockedUntil - now };
  return inFlight < limit.permits ? { type: 'go' } : { type: 'full', permits: limit.permits };
}

export function afterRefusal(limit: ModelLimit | null, call: Refused, now: number): ModelLimit {
  const waitMs = Math.min(call.retryAfterMs ?? DEFAULT_RETRY_AFTER_MS, MAX_RETRY_AFTER_MS);
  const blockedUntil = Math.max(now + waitMs, limit?.blockedUntil ?? 0);
  // Calls that were sent together are refused together, and that is one piece of news.
  if (limit && call.startedAt <= limit.cutAt) return { ...limit, blockedUntil };

  const permits = Math.max(1, Math.floor(Math.min(call.inFlight, limit?.permits ?? Infinity) / 2));
  const peak = Math.max(call.inFlight, limit?.peak ?? 1);
  return { permits, replies: 0, peak, cutAt: now, blockedUntil };
}

/** Null once the limit is lifted. */
export function afterReply(limit: ModelLimit | null, startedAt: number): ModelLimit | null {
  if (!limit || startedAt <= limit.cutAt) return limit;
  if (limit.replies + 1 < limit.permits) return { ...limit, replies: limit.replies + 1 };
  const permits = Math.ceil(limit.permits * GROWTH);
  return permits > limit.peak ? null : { ...limit, permits, replies: 0 };
}

export function describeLimit(model: string, permit: Exclude<Permit, { type: 'go' }>): string {
  const state =
    permit.type === 'blocked'
      ? 'no worker calls it until its retry-after has passed'
      : 'the workers take turns until it allows more calls at once';
  return `${model} is rate limited: ${state}.`;
}
