// One lane's bars. A few are elements with words on them. Thousands would make the page slow, so a
// crowded lane is drawn as three thin shapes instead.
import { formatDuration, formatUsd, keyOf, type Span, toUsd } from '@echelon/domain';
import type { MouseEvent, ReactNode } from 'react';
import { usePlace } from '../run/place';
import type { Lane } from './lanes';

const ROOMY = { rows: 6, bars: 150, rowPx: 24 };
const THIN_ROW_PX = 8;
/** The width of a crowded lane's drawing, in its own units. */
const UNITS = 100_000;

export const percent = (share: number): string => `${(100 * share).toFixed(3)}%`;

interface Props {
  lane: Lane;
  critical: ReadonlySet<Span>;
  now: number;
  zoom: number;
  placeOf: (time: number) => number;
}

export function Track({
  lane: { bars, rowCount },
  critical,
  now,
  zoom,
  placeOf,
}: Props): ReactNode {
  const place = usePlace();
  const isCrowded = rowCount > ROOMY.rows || bars.length > ROOMY.bars;
  const rowPx = isCrowded ? THIN_ROW_PX : ROOMY.rowPx;
  // About two pixels.
  const least = 0.0015 / zoom;
  const boxes = bars.map(({ span, row }) => {
    const left = placeOf(span.start);
    return { span, row, left, width: Math.max(least, placeOf(span.end ?? now) - left) };
  });

  const spanAt = ({ currentTarget, clientX, clientY }: MouseEvent): Span | undefined => {
    const edges = currentTarget.getBoundingClientRect();
    const [x, y] = [
      (clientX - edges.left) / edges.width,
      Math.floor((clientY - edges.top) / rowPx),
    ];
    return boxes.findLast(({ row, left, width }) => row === y && x >= left && x <= left + width)
      ?.span;
  };
  const shapeOf = (matches: (span: Span) => boolean): string =>
    boxes
      .filter(({ span }) => matches(span))
      .map(({ row, left, width }) => {
        const length = Math.round((width - least / 2) * UNITS);
        return `M${Math.round(left * UNITS)} ${row * rowPx}h${length}v${rowPx - 2}h${-length}z`;
      })
      .join('');

  return (
    <div
      className="track"
      style={{ height: rowCount * rowPx }}
      onMouseMove={(event) => (event.currentTarget.title = describe(spanAt(event), now))}
      onClick={(event) => {
        const span = spanAt(event);
        if (span) place.go({ node: span.nodeId });
      }}
    >
      {isCrowded ? (
        <svg viewBox={`0 0 ${UNITS} ${rowCount * rowPx}`} preserveAspectRatio="none">
          <path className="ordinary" d={shapeOf((span) => !critical.has(span))} />
          <path d={shapeOf((span) => critical.has(span))} />
          <path className="selected" d={shapeOf(({ nodeId }) => nodeId === place.node)} />
        </svg>
      ) : (
        boxes.map(({ span, row, left, width }) => (
          <div
            key={span.id}
            className="bar"
            data-span={span.id}
            data-critical={critical.has(span)}
            data-selected={span.nodeId === place.node}
            style={{ left: percent(left), width: percent(width), top: row * rowPx }}
          >
            <span>{`${span.kind} ${keyOf(span.nodeId)}`}</span>
          </div>
        ))
      )}
    </div>
  );
}

function describe(span: Span | undefined, now: number): string {
  if (!span) return '';
  const { nodeId, kind, start, end, outcome, tier, costNanos, worker } = span;
  const cost = tier && outcome && formatUsd(toUsd(costNanos));
  const facts = [kind, formatDuration((end ?? now) - start), outcome, cost]
    .filter(Boolean)
    .join(' · ');
  return [nodeId, facts, ...(worker ? [`${worker.id}: ${worker.reason}`] : [])].join('\n');
}
