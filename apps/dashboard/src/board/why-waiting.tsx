// What keeps a run's work back from outside the run, and the way to put it right.
import { counted, type Run, type RunView, unique } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRun } from '../run/live-run';
import { Prose } from '../ui/prose';
import { Notice } from '../ui/states';
import { LiftHolds } from './lift-holds';
import { RunLink } from './run-link';

/** For one node, or else for the whole run. */
export function WhyWaiting({ nodeId }: { nodeId?: string }): ReactNode {
  const { run, view } = useRun();
  const holds = run.measures.holds.filter((hold) => !nodeId || hold.nodeId === nodeId);
  const ahead = unique(holds.map(({ behind }) => behind));
  const held = unique(holds.map((hold) => hold.nodeId)).length;
  return (
    <>
      {uncoveredReasons(run, view, nodeId).map((reason) => (
        <Notice key={reason} tone="warning">
          <Prose text={reason} />
          <Link href="/workers">See the workers</Link>
        </Notice>
      ))}
      {held > 0 && (
        <Notice>
          <div className="inline-list">
            <span>
              {nodeId ? 'It starts' : counted(held, 'held leaf starts', 'held leaves start')} after
              the work on the same files in{' '}
              {ahead.map((id, index) => (
                <span key={id}>
                  {index > 0 && ' and '}
                  <RunLink id={id} />
                </span>
              ))}
              .
            </span>
            <LiftHolds runId={run.id} />
          </div>
        </Notice>
      )}
    </>
  );
}

export function uncoveredReasons(run: Run, { waits }: RunView, nodeId?: string): string[] {
  const own = waits.filter(({ stepId }) => !nodeId || run.steps.get(stepId)?.nodeId === nodeId);
  return unique(own.flatMap(({ cause, reason }) => (cause === 'no-worker' ? reason : [])));
}
