import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient, useWhyNot } from '../shell/session';
import { Notice } from '../ui/states';
import { refreshBoard } from './queries';

const MEANING = 'Lets all held leaves of this run start. It is not held behind those runs again.';

export function LiftHolds({ runId }: { runId: string }): ReactNode {
  const client = useClient();
  const whyNot = useWhyNot();
  const lift = useMutation({
    mutationFn: () => client.board.liftHolds(runId),
    onSuccess: refreshBoard,
  });
  return (
    <>
      <button
        className="button small"
        disabled={whyNot !== null}
        title={whyNot ?? MEANING}
        onClick={() => lift.mutate()}
      >
        Lift the run's holds
      </button>
      {lift.error && <Notice tone="danger">{lift.error.message}</Notice>}
    </>
  );
}
