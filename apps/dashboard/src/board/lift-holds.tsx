import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../shell/session';
import { Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';
import { refreshBoard } from './queries';

const MEANING = 'Lets all held leaves of this run start. It is not held behind those runs again.';

export function LiftHolds({ runId }: { runId: string }): ReactNode {
  const client = useClient();
  const lift = useMutation({
    mutationFn: () => client.board.liftHolds(runId),
    onSuccess: refreshBoard,
  });
  return (
    <>
      <SteerButton
        className="button small"

        title={MEANING}
        onClick={() => lift.mutate()}
      >
        Lift the run's holds
      </SteerButton>
      {lift.error && <Notice tone="danger">{lift.error.message}</Notice>}
    </>
  );
}
