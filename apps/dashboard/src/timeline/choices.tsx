import { choicesOf, formatDuration } from '@echelon/domain';
import { type ReactNode, useMemo } from 'react';
import { useRun } from '../run/live-run';
import { NodeLink } from '../tree/marks';
import { Some } from '../ui/parts';

export function Choices(): ReactNode {
  const { run, events } = useRun();
  const choices = useMemo(() => choicesOf(events), [events]);
  if (choices.length === 0) return null;
  return (
    <section className="list" aria-label="Dispatch">
      <h2>
        Dispatch <span className="muted">what was chosen, and why</span>
      </h2>
      <Some items={choices} page={10}>
        {({ seq, at, nodeId, choice, reason }) => (
          <div key={seq} className="dispatch-row">
            <span className="muted">{formatDuration(Date.parse(at) - run.createdAt)}</span>
            <div>
              <NodeLink id={nodeId} />
              <p className="strong">{choice}</p>
              <p className="muted">{reason}</p>
            </div>
          </div>
        )}
      </Some>
    </section>
  );
}
