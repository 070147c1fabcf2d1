import type { Span } from '@echelon/domain';

export interface Lane {
  name: string;
  tier: string | null;
  /** Each span with its row. Spans that overlap have different rows. */
  bars: { span: Span; row: number }[];
  rowCount: number;
}

/** A lane for each tier, then one for code and one for people. Empty ones are left out. */
export function lanesOf(spans: Span[], tiers: string[]): Lane[] {
  return [
    ...tiers.map((tier) =>
      pack(
        tier,
        tier,
        spans.filter((span) => span.tier === tier),
      ),
    ),
    pack(
      'no model',
      null,
      spans.filter(({ by }) => by === 'code'),
    ),
    pack(
      'you',
      null,
      spans.filter(({ by }) => by === 'person'),
    ),
  ].filter(({ rowCount }) => rowCount > 0);
}

function pack(name: string, tier: string | null, spans: Span[]): Lane {
  const freeAt: number[] = [];
  const bars = spans.map((span) => {
    const free = freeAt.findIndex((time) => time <= span.start);
    const row = free < 0 ? freeAt.length : free;
    freeAt[row] = span.end ?? Infinity;
    return { span, row };
  });
  return { name, tier, bars, rowCount: freeAt.length };
}
