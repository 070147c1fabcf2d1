// The work on the board that is not moving.
import { type BoardView, formatDuration, STALL_WORDS } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Section, Some } from '../ui/parts';
import { LiftHolds } from './lift-holds';
import { RunLink } from './run-link';

export function HeldLeaves({ runs }: Pick<BoardView, 'runs'>): ReactNode {
  const held = runs.filter(({ holds }) => holds.length > 0);
  if (held.length === 0) return null;
  return (
    <Section title="Held leaves" aside={<small>A run ahead changes the same files</small>}>
      <div className="list rows">
        <Some items={held} page={20}>
          {({ id, holds }) => (
            <div key={id} className="heading top wrapping">
              <div className="stack tight">
                {holds.map(({ behind, nodeIds }) => (
                  <div key={behind} className="inline-list">
                    <span>
                      In <RunLink id={id} />, behind <RunLink id={behind} />:
                    </span>
                    <Some items={nodeIds} page={5}>
                      {(nodeId) => <RunLink key={nodeId} id={id} nodeId={nodeId} />}
                    </Some>
                  </div>
                ))}
              </div>
              <LiftHolds runId={id} />
            </div>
          )}
        </Some>
      </div>
    </Section>
  );
}

export function StalledSteps({ stalled }: Pick<BoardView, 'stalled'>): ReactNode {
  if (stalled.length === 0) return null;
  return (
    <Section title="Stalled steps" aside={<small>The longest first</small>}>
      <div className="list rows">
        <Some items={stalled} page={10}>
          {({ runId, nodeId, stepId, kind, queue, state, minutes }) => (
            <div key={stepId} className="heading top">
              <p>
                The {kind} step of <RunLink id={runId} nodeId={nodeId} /> in <RunLink id={runId} />,
                on <code>{queue}</code>, {STALL_WORDS[state]}.
              </p>
              <span className="figure warning-text">{formatDuration(minutes * 60_000)}</span>
            </div>
          )}
        </Some>
      </div>
    </Section>
  );
}
