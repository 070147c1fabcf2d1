import { LRUCache } from 'lru-cache';
import type { Ttl } from './params';
import type { Prefix, Prompt } from './prompt';

const LOOKBACK_POSITIONS = 20;
const TTL_MS: Record<Ttl, number> = { '5m': 300_000, '1h': 3_600_000 };

export interface PromptUsage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The part of the writes that is kept for an hour. */
  hourWriteTokens: number;
}

export interface CacheVisit {
  usage: PromptUsage;
  /** To be called when the response begins. Until then no other request can read the writes. */
  commit(): void;
}

export class PromptCache {
  private readonly entries = new LRUCache<string, { ttl: Ttl; usedAt: number }>({ max: 100_000 });

  visit({ prefixes, tokens }: Prompt, minTokens: number, startedAt: number): CacheVisit {
    const marked = prefixes.filter((prefix) => prefix.markers.length && prefix.tokens >= minTokens);
    const liveTtl = ({ cacheKey }: Prefix): Ttl | undefined => {
      const entry = this.entries.get(cacheKey);
      return entry && startedAt < entry.usedAt + TTL_MS[entry.ttl] ? entry.ttl : undefined;
    };
    const inReach = (prefix: Prefix): boolean =>
      marked.some(
        (mark) =>
          prefix.tokens <= mark.tokens && mark.position - prefix.position < LOOKBACK_POSITIONS,
      );

    const hit = prefixes.findLast((prefix) => inReach(prefix) && liveTtl(prefix));
    const read = hit?.tokens ?? 0;
    const writtenUpTo = (mark: Prefix | undefined): number =>
      Math.max(0, (mark?.tokens ?? 0) - read);
    const written = writtenUpTo(marked.at(-1));

    return {
      usage: {
        inputTokens: tokens - read - written,
        cacheReadTokens: read,
        cacheWriteTokens: written,
        hourWriteTokens: writtenUpTo(marked.findLast((mark) => mark.markers.includes('1h'))),
      },
      commit: () => {
        for (const prefix of hit ? [hit, ...marked] : marked) {
          const ttl = liveTtl(prefix) ?? prefix.markers[0];
          if (ttl) this.entries.set(prefix.cacheKey, { ttl, usedAt: startedAt });
        }
      },
    };
  }
}
