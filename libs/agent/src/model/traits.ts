export interface Traits {
  maxOutputTokens: number;
  /** The prompt size at which to start afresh, with room left in the window for a summary. */
  fullAtTokens: number;
  hasEffort: boolean;
}

const MILLION_TOKEN_WINDOW = /claude-(fable|opus|sonnet|haiku)-5/;
const WITHOUT_EFFORT = /claude-(3|haiku-4|sonnet-4-[05]|opus-4-[01]|(sonnet|opus)-4-\d{8})/;

/** An unknown model is taken to have the smallest limits of any current one: a 200K window. */
export function traitsOf(model: string): Traits {
  const hasEffort = !WITHOUT_EFFORT.test(model);
  // Far short of a million, because every call reserves its whole prompt at the uncached price.
  return MILLION_TOKEN_WINDOW.test(model)
    ? { maxOutputTokens: 128_000, fullAtTokens: 400_000, hasEffort }
    : { maxOutputTokens: 64_000, fullAtTokens: 150_000, hasEffort };
}
