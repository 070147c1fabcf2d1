import * as z from 'zod';
import type { Nanos } from '../money';

const rate = z.number().positive();

const ratesSchema = z.strictObject({
  input: rate,
  output: rate,
  cacheWrite: rate,
  cacheRead: rate,
});

/** Dollars for a million tokens. `longContext` reprices a whole request whose prompt is over it. */
export const priceSchema = ratesSchema.extend({
  longContext: ratesSchema.extend({ overTokens: z.int().positive() }).optional(),
});

export type Price = z.infer<typeof priceSchema>;
type Rates = z.infer<typeof ratesSchema>;

/** The tokens of one model call. The three input counts do not overlap. */
export interface Usage {
  inputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
  webSearches?: number;
  /** The account keeps inference in the United States, which only its replies tell. */
  isUsOnly?: boolean;
}

/** What one model call cost. */
export interface Charge {
  nanos: Nanos;
  usage: Usage;
}

/** $10 for a thousand, on every model. */
const WEB_SEARCH_NANOS = 10_000_000;
const RESULT_TOKENS_PER_SEARCH = 20_000;

export const LIST_PRICES: Readonly<Record<string, Price>> = {
  'claude-fable-5-2': { input: 8, output: 40, cacheWrite: 10, cacheRead: 0.2 },
  'claude-fable-5-1': { input: 10, output: 50, cacheWrite: 12.5, cacheRead: 0.25 },
  'claude-opus-5-6': { input: 4, output: 20, cacheWrite: 5, cacheRead: 0.2 },
  'claude-opus-5-5': { input: 4, output: 20, cacheWrite: 5, cacheRead: 0.2 },
  'claude-sonnet-5-6': { input: 2, output: 10, cacheWrite: 2.5, cacheRead: 0.1 },
  'claude-sonnet-5-5': { input: 2, output: 10, cacheWrite: 2.5, cacheRead: 0.1 },
  'claude-haiku-5-5': {
    input: 0.1,
    output: 0.5,
    cacheWrite: 0.125,
    cacheRead: 0.01,
    longContext: {
      overTokens: 100_000,
      input: 0.5,
      output: 2.5,
      cacheWrite: 0.625,
      cacheRead: 0.05,
    },
  },
  'claude-haiku-4-5': { input: 1, output: 5, cacheWrite: 1.25, cacheRead: 0.1 },
};

export function promptTokens(usage: Usage): number {
  return usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens;
}

export function costOf(price: Price, usage: Usage): Nanos {
  const rates = ratesFor(price, promptTokens(usage));
  const tokenNanos = atRate(
    usage.inputTokens * rates.input +
      usage.cacheWriteTokens * rates.cacheWrite +
      usage.cacheReadTokens * rates.cacheRead +
      usage.outputTokens * rates.output,
  );
  return (
    (usage.isUsOnly ? surcharged(tokenNanos) : tokenNanos) +
    (usage.webSearches ?? 0) * WEB_SEARCH_NANOS
  );
}

/**
 * The most that a model call can cost: every prompt token at the dearest input rate, a full reply, and the
 * surcharge, which is not known beforehand.
 */
export function worstCase(price: Price, maxPromptTokens: number, maxTokens: number): Nanos {
  const rates = ratesFor(price, maxPromptTokens);
  const dearest = Math.max(rates.input, rates.cacheWrite, rates.cacheRead);
  return surcharged(atRate(maxPromptTokens * dearest + maxTokens * rates.output));
}

/**
 * What web searches may add to a model call: their fees, their results, and another pass over the cached
 * prompt after each. Generous, but no ceiling: the provider bounds neither results nor output.
 */
export function searchAllowance(price: Price, maxPromptTokens: number, searches: number): Nanos {
  const resultTokens = searches * RESULT_TOKENS_PER_SEARCH;
  return costOf(price, {
    inputTokens: 0,
    cacheWriteTokens: resultTokens,
    cacheReadTokens: searches * (maxPromptTokens + resultTokens),
    outputTokens: 0,
    webSearches: searches,
  });
}

/** The largest `max_tokens` whose worst case fits in `nanos`. */
export function affordableTokens(price: Price, maxPromptTokens: number, nanos: Nanos): number {
  const left = nanos - worstCase(price, maxPromptTokens, 0);
  const each = surcharged(Math.ceil(ratesFor(price, maxPromptTokens).output * 1000));
  return Math.max(0, Math.floor(left / each));
}

function ratesFor(price: Price, tokens: number): Rates {
  return price.longContext && tokens > price.longContext.overTokens ? price.longContext : price;
}

// A dollar for a million tokens is a thousand nano-dollars for one.
const atRate = (tokenDollars: number): Nanos => Math.round(tokenDollars * 1000);

/** For US-only inference. */
const surcharged = (nanos: Nanos): Nanos => Math.ceil((nanos * 11) / 10);
