import type { BoardView } from '@echelon/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from '../shell/page';
import { useClient } from '../shell/session';
import { Section } from '../ui/parts';
import { Loaded, Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';
import { Slots } from '../workers/slots';
import { Beats } from './beats';
import { OpenRuns } from './open-runs';
import { PriorityList } from './priority-list';
import { REFRESH_MS, refreshBoard } from './queries';
import { HeldLeaves, StalledSteps } from './waiting';

export function BoardPage(): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['board', 'now'],
    queryFn: () => client.board.get(),
    refetchInterval: REFRESH_MS,
  });
  const beat = useMutation({ mutationFn: () => client.board.beat(), onSuccess: refreshBoard });
  return (
    <Page title="Board" isOffline={query.data && query.isError}>
      <main className="scroll">
        <div className="column wide">
          <header className="heading" aria-busy={beat.isPending}>
            <h1>Board</h1>
            <SteerButton
              className="button"

              title="Compare the slots with the priorities, and act on what is found"
              onClick={() => beat.isPending || beat.mutate()}
            >
              <Activity />
              Beat now
            </SteerButton>
          </header>
          {beat.error && <Notice tone="danger">{beat.error.message}</Notice>}
          <Loaded query={query}>
            {(board) => (
              <div className="sections">
                <p className="lead">{board.line}</p>
                <div className="pair">
                  <PriorityList board={board} />
                  <div className="sections">
                    <Beats latest={board.beat} />
                    <Capacity queues={board.queues} />
                  </div>
                </div>
                <OpenRuns board={board} />
                <HeldLeaves runs={board.runs} />
                <StalledSteps stalled={board.stalled} />
              </div>
            )}
          </Loaded>
        </div>
      </main>
    </Page>
  );
}

function Capacity({ queues }: Pick<BoardView, 'queues'>): ReactNode {
  const inUse = queues.filter(({ busy, queued }) => busy + queued > 0);
  return (
    <Section
      title="Capacity"
      aside={
        <Link href="/workers" className="link trailing">
          All queues
        </Link>
      }
    >
      {inUse.length === 0 && <p className="muted">No queue is in use.</p>}
      {inUse.map(({ queue, slots, busy, queued }) => (
        <div key={queue} className="capacity" role="group" aria-label={queue}>
          <code className="clip">{queue}</code>
          {slots > 0 ? (
            <Slots busy={busy} slots={slots} />
          ) : (
            <Link href="/workers" className="link warning-text">
              No attested worker
            </Link>
          )}
          <span className="muted figure">{queued > 0 && `${queued} queued`}</span>
        </div>
      ))}
    </Section>
  );
}
