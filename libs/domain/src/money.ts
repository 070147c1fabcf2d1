/** Whole nano-dollars. A double holds them exactly up to nine million dollars. */
export type Nanos = number;

const NANOS_PER_USD = 1e9;

/** The largest amount that anyone may name, well inside what `Nanos` holds exactly. */
export const MAX_USD = 1_000_000;

export const toNanos = (usd: number): Nanos => Math.round(usd * NANOS_PER_USD);

export const toUsd = (nanos: Nanos): number => nanos / NANOS_PER_USD;

/** Cents, with more digits for the small amounts that would otherwise all read as $0.00. */
export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
