import { lastEntryOf } from '@echelon/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { Loaded } from '../ui/states';

// eslint-disable-next-line no-control-regex -- Terminal colours, which would show as noise.
const COLOURS = /\u001b\[[\d;]*m/g;

/** With a `command`, only what that command printed. */
export function StepLog({ stepId, command }: { stepId: string; command?: string }): ReactNode {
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
          {(command ? lastEntryOf(log, command) : log).replace(COLOURS, '') ||
            'It printed nothing.'}
        </pre>
      )}
    </Loaded>
  );
}
