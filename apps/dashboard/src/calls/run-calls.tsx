import type { Call } from '@echelon/domain';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { NodeLink } from '../tree/marks';
import { Section, Some } from '../ui/parts';
import { CallCard } from './call-card';

/** Nothing, if none of the run's calls is wanted. One that is still before a person is left out. */
export function RunCalls({
  title,
  isWanted,
  showsNode = false,
}: {
  title: string;
  isWanted: (call: Call) => boolean;
  showsNode?: boolean;
}): ReactNode {
  const { run, view } = useRun();
  const calls = view.calls.filter((call) => isWanted(call) && !run.attention.has(call.id));
  if (calls.length === 0) return null;
  return (
    <Section title={title}>
      <Some items={calls} page={5}>
        {(call) => (
          <CallCard key={call.id} runId={run.id} call={call}>
            {showsNode && <NodeLink id={call.nodeId} />}
          </CallCard>
        )}
      </Some>
    </Section>
  );
}
