import type { Nanos } from './money';

/** One limit on spending, and how much of it is taken. */
export interface Account {
  cause: 'usd' | 'day';
  limitNanos: Nanos;
  spentNanos: Nanos;
  reservedNanos: Nanos;
}

export interface ReservationRequest {
  model: string;
  worstNanos: Nanos;
  floorNanos: Nanos;
}

export type Admission =
  | { type: 'grant'; nanos: Nanos; loweredBy: Account | null }
  | { type: 'wait' }
  | { type: 'refuse'; account: Account };

/**
 * Whether a model call may go ahead. Calls in flight mostly cost far less than they reserved, so a
 * call that does not fit waits for them before it settles for a shorter reply or is refused.
 */
export function admit(accounts: Account[], worstNanos: Nanos, floorNanos: Nanos): Admission {
  const short = accounts.filter((account) => freeIn(account) < worstNanos);
  const [tightest] = short.sort((a, b) => freeIn(a) - freeIn(b));
  if (!tightest) return { type: 'grant', nanos: worstNanos, loweredBy: null };
  if (short.some((account) => account.reservedNanos > 0)) return { type: 'wait' };

  const nanos = freeIn(tightest);
  return nanos >= floorNanos
    ? { type: 'grant', nanos, loweredBy: tightest }
    : { type: 'refuse', account: tightest };
}

function freeIn({ limitNanos, spentNanos, reservedNanos }: Account): Nanos {
  return limitNanos - spentNanos - reservedNanos;
}
