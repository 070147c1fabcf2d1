import { criticalPath, formatUsd, keyOf, type Span, spansOf, toUsd } from '@echelon/domain';
import { memo, type MouseEvent, type ReactNode, useMemo, useState } from 'react';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { NodeLink, Tier, tierColour } from '../tree/marks';
import { counted, duration, useNow } from '../ui/format';
import { Some } from '../ui/parts';
import { Zoom } from '../ui/zoom';
import { axisOf } from './axis';
import { lanesOf } from './lanes';

const ZOOMS = [1, 2, 4, 8, 16, 32];
const TICKS = 6;
/** A lane with more rows than this draws them thin, without words. */
const ROOMY_ROWS = 6;

const percent = (share: number): string => `${(100 * share).toFixed(3)}%`;

export default function Timeline(): ReactNode {
  const { run, events } = useRun();
  const place = usePlace();
  const [zoom, setZoom] = useState(1);
  const clock = useNow(run.end ? null : 500);
  const spans = useMemo(() => spansOf(events), [events]);
  const lanes = useMemo(() => lanesOf(spans, run.ladder.tiers), [spans, run.ladder]);
  const path = useMemo(() => criticalPath(spans), [spans]);
  const critical = new Set(path);
  const now = run.end ? (path.at(-1)?.end ?? run.at) : Math.max(clock, run.at);
  const { placeOf, elapsedAt, shortened } = axisOf(spans, run.createdAt, now, !run.end);

  // One handler for every bar, since there may be thousands.
  const spanAt = ({ target }: MouseEvent): Span | undefined =>
    spans.find(({ id }) => id === (target as HTMLElement).dataset.span);
  const describe = (event: MouseEvent): void => {
    const span = spanAt(event);
    if (!span) return;
    const facts = [
      span.kind,
      duration((span.end ?? now) - span.start),
      span.outcome,
      span.tier && formatUsd(toUsd(span.costNanos)),
    ];
    (event.target as HTMLElement).title = `${span.nodeId}\n${facts.filter(Boolean).join(' · ')}`;
  };

  return (
    <div className="scroll padded stack">
      <div className="heading">
        <span className="muted">
          {counted(spans.filter(({ by }) => by !== 'person').length, 'step')} in{' '}
          {duration(now - run.createdAt)}
        </span>
        <span className="actions">
          <span className="key">
            <i className="key-box" /> critical path
          </span>
          {shortened.length > 0 && (
            <span className="key wide-only">
              <i className="key-box idle" /> idle, drawn short
            </span>
          )}
          <Zoom levels={ZOOMS} value={zoom} onChange={setZoom} />
        </span>
      </div>
      <div
        className="timeline"
        role="img"
        aria-label="Steps over time, by tier"
        tabIndex={0}
        onMouseOver={describe}
        onClick={(event) => {
          const span = spanAt(event);
          if (span) place.go({ node: span.nodeId });
        }}
      >
        <div className="lanes" style={{ width: percent(zoom) }}>
          <div className="backdrop">
            {shortened.map(({ from, to }) => (
              <i
                key={from}
                className="idle"
                style={{
                  left: percent(placeOf(from)),
                  width: percent(placeOf(to) - placeOf(from)),
                }}
              />
            ))}
            {Array.from({ length: TICKS * zoom }, (_, tick) => tick / (TICKS * zoom)).map((at) => (
              <span key={at} className="tick" style={{ left: percent(at) }}>
                {duration(elapsedAt(at))}
              </span>
            ))}
          </div>
          {lanes.map(({ name, tier, bars, rowCount }) => {
            const rowPx = rowCount > ROOMY_ROWS ? 8 : 24;
            return (
              <div
                key={`${name} ${tier}`}
                className="lane"
                style={{
                  color: tier
                    ? tierColour(run, tier)
                    : name === 'you'
                      ? 'var(--warning)'
                      : 'var(--muted)',
                }}
              >
                <div className="lane-name">
                  {tier ? (
                    <Tier name={tier} />
                  ) : (
                    <span className="tier">
                      <i />
                      {name}
                    </span>
                  )}
                </div>
                <div
                  className="track"
                  data-thin={rowCount > ROOMY_ROWS}
                  style={{ height: rowCount * rowPx }}
                >
                  {bars.map(({ span, row }) => (
                    <Bar
                      key={span.id}
                      id={span.id}
                      label={rowCount > ROOMY_ROWS ? '' : `${span.kind} ${keyOf(span.nodeId)}`}
                      from={placeOf(span.start)}
                      to={placeOf(span.end ?? now)}
                      top={row * rowPx}
                      isCritical={critical.has(span)}
                      isSelected={span.nodeId === place.node}
                    />
                  ))}
                </div>
              </div>
            );
          })}
        </div>
      </div>
      <section className="list" aria-label="Critical path">
        <h2>
          Critical path <span className="muted">each waited for the one before</span>
        </h2>
        <Some items={path} page={40}>
          {({ id, kind, nodeId, tier, by, start, end }) => (
            <div key={id} className="path-row">
              <span className="capital">{kind}</span>
              <NodeLink id={nodeId} />
              <span className="muted wide-only">
                {tier ? <Tier name={tier} /> : by === 'person' ? 'you' : 'no model'}
              </span>
              <span className="figure">{duration((end ?? now) - start)}</span>
            </div>
          )}
        </Some>
      </section>
    </div>
  );
}

interface BarProps {
  id: string;
  label: string;
  from: number;
  to: number;
  top: number;
  isCritical: boolean;
  isSelected: boolean;
}

const Bar = memo(function Bar({
  id,
  label,
  from,
  to,
  top,
  isCritical,
  isSelected,
}: BarProps): ReactNode {
  return (
    <div
      className="bar"
      data-span={id}
      data-critical={isCritical}
      data-selected={isSelected}
      style={{ left: percent(from), width: percent(to - from), top }}
    >
      {label && <span>{label}</span>}
    </div>
  );
});
