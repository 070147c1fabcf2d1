import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { Loaded } from '../ui/states';

// eslint-disable-next-line no-control-regex -- Terminal colours, which would show as noise.
const COLOURS = /\u001b\[[\d;]*m/g;

export function StepLog({ stepId }: { stepId: string }): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const query = useQuery({
    queryKey: ['log', stepId],
    queryFn: () => client.stepLog(run.id, stepId),
    staleTime: Infinity,
  });
  return (
    <Loaded query={query}>
      {(log) => (
        <pre className="code" tabIndex={0}>
          {log.replace(COLOURS, '') || 'It printed nothing.'}
        </pre>
      )}
    </Loaded>
  );
}
