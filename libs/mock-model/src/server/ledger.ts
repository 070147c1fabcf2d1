import { costOf, LIST_PRICES, type Price, toNanos, toUsd } from '@echelon/domain';
import type { PromptUsage } from '../api/cache';
import type { Output } from '../api/output';
import { searchUsageOf } from '../api/web-search';
import type { Caller, MockCall } from '../types';

/** A write kept for an hour costs twice the input rate, against 1.25 times for five minutes. */
const HOUR_WRITE_SURCHARGE = 2 / 1.25 - 1;

/** The provider's own record of calls, to hold the product's figures against. */
export class Ledger {
  readonly calls: MockCall[] = [];
  readonly prices: ReadonlyMap<string, Price>;

  constructor(prices: Record<string, Price> = {}) {
    this.prices = new Map(Object.entries({ ...LIST_PRICES, ...prices }));
  }

  open(caller: Caller): MockCall {
    const call: MockCall = {
      ...caller,
      model: null,
      status: null,
      error: null,
      usage: { inputTokens: 0, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 0 },
      costUsd: 0,
      startedAt: Date.now(),
      endedAt: null,
    };
    this.calls.push(call);
    return call;
  }

  bill(call: MockCall, { hourWriteTokens, ...prompt }: PromptUsage, said?: Output): void {
    const { webSearches, resultTokens } = searchUsageOf(said?.blocks ?? []);
    call.usage = {
      ...prompt,
      inputTokens: prompt.inputTokens + resultTokens,
      outputTokens: said?.tokens ?? 0,
      ...(webSearches > 0 && { webSearches }),
    };
    const price = this.prices.get(call.model ?? '');
    if (!price) return;
    const hourShare = hourWriteTokens / Math.max(1, prompt.cacheWriteTokens);
    call.costUsd = toUsd(costOf(withHourWrites(price, hourShare), call.usage));
  }

  billedUsd(): number {
    return toUsd(this.calls.reduce((nanos, call) => nanos + toNanos(call.costUsd), 0));
  }
}

function withHourWrites(price: Price, share: number): Price {
  const raise = <Rates extends { cacheWrite: number }>(rates: Rates): Rates => ({
    ...rates,
    cacheWrite: rates.cacheWrite * (1 + share * HOUR_WRITE_SURCHARGE),
  });
  return { ...raise(price), longContext: price.longContext && raise(price.longContext) };
}
