import { counted, criticalPath, formatDuration, spansOf } from '@echelon/domain';
import { type ReactNode, useMemo, useState } from 'react';
import { useRun } from '../run/live-run';
import { NodeLink, Tier, tierColour } from '../tree/marks';
import { useNow } from '../ui/now';
import { Some } from '../ui/parts';
import { Zoom } from '../ui/zoom';
import { axisOf } from './axis';
import { Choices } from './choices';
import { lanesOf } from './lanes';
import { percent, Track } from './track';

const ZOOMS = [1, 2, 4, 8, 16, 32];
const TICKS = 8;

export function Timeline(): ReactNode {
  const { run, events } = useRun();
  const [zoom, setZoom] = useState(1);
  const clock = useNow(run.end ? null : 500);
  const spans = useMemo(() => spansOf(events), [events]);
  const lanes = useMemo(() => lanesOf(spans, run.ladder.tiers), [spans, run.ladder]);
  const path = useMemo(() => criticalPath(spans), [spans]);
  const critical = new Set(path);
  const now = run.end ? (path.at(-1)?.end ?? run.at) : Math.max(clock, run.at);
  const { placeOf, ticks, shortened } = axisOf(spans, run.createdAt, now, !run.end);

  return (
    <div className="scroll padded stack busy">
      <div className="heading">
        <span className="muted">
          {counted(spans.filter(({ by }) => by !== 'person').length, 'step')} in{' '}
          {formatDuration(now - run.createdAt)}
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
      <div className="timeline" role="img" aria-label="Steps over time, by tier" tabIndex={0}>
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
            {ticks(TICKS * zoom).map((ms) => (
              <span
                key={ms}
                className="tick"
                style={{ left: percent(placeOf(run.createdAt + ms)) }}
              >
                {formatDuration(ms)}
              </span>
            ))}
          </div>
          {lanes.map((lane) => (
            <div
              key={`${lane.name} ${lane.tier}`}
              className="lane"
              data-name={lane.tier ? undefined : lane.name}
              style={{ color: lane.tier ? tierColour(run, lane.tier) : undefined }}
            >
              <div className="lane-name">
                <span className="tier">
                  <i />
                  <span className="clip">{lane.name}</span>
                </span>
              </div>
              <Track lane={lane} critical={critical} now={now} zoom={zoom} placeOf={placeOf} />
            </div>
          ))}
        </div>
      </div>
      <Choices />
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
              <span className="figure">{formatDuration((end ?? now) - start)}</span>
            </div>
          )}
        </Some>
      </section>
    </div>
  );
}
