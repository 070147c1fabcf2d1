/** Whole nano-dollars. A double holds them exactly up to nine million dollars. */
export type Nanos = number;

const NANOS_PER_USD = 1e9;

/** The largest amount that anyone may name, well inside what `Nanos` holds exactly. */
export const MAX_USD = 1_000_000;

export const toNanos = (usd: number): Nanos => Math.round(usd * NANOS_PER_USD);

export const toUsd = (nanos: Nanos): number => nanos / NANOS_PER_USD;

/** In cents, so that figures line up. What would round to nothing is not shown as free. */
export function formatUsd(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}
