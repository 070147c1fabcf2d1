// One run, followed over the socket. Messages may come far faster than anyone can read, so the
// page is drawn from the latest of them a few times a second.
import { type Client, ProblemError, type RunUpdate } from '@echelon/client';
import type { RunEvent } from '@echelon/domain';
import { startTransition, useEffect, useState } from 'react';
import { queries } from '../shell/queries';
import { signOutIfRefused, useClient } from '../shell/session';
import { type LiveRun, liveRunOf } from './live-run';

const DRAW_EVERY_MS = 150;
const RETRY_MS = 2000;
const TOO_MANY_REQUESTS = 429;

interface Following {
  live: LiveRun | null;
  isOffline: boolean;
  /** Why the gateway cannot use its database. */
  outage: string | null;
  error: Error | null;
}

export function useFollowing(runId: string): Following {
  const client = useClient();
  const [state, setState] = useState<Following>({
    live: null,
    isOffline: false,
    outage: null,
    error: null,
  });
  useEffect(() => {
    const leaving = new AbortController();
    void keepFollowing(client, runId, leaving.signal, (change) => {
      if (!leaving.signal.aborted) setState((before) => ({ ...before, ...change }));
    });
    return () => leaving.abort();
  }, [client, runId]);
  return state;
}

/** Until the gateway refuses for good, or the signal is aborted. */
export async function keepFollowing(
  client: Client,
  runId: string,
  signal: AbortSignal,
  report: (change: Partial<Following>) => void,
): Promise<void> {
  let isDrawn = false;
  const draw = throttled((update: RunUpdate, log: RunEvent[]) => {
    const change = { live: liveRunOf(update, log), error: null };
    // Later drawings give way to typing and scrolling.
    if (isDrawn) startTransition(() => report(change));
    else report(change);
    isDrawn = true;
  });
  const refresh = (...queryKey: string[]): void => void queries.invalidateQueries({ queryKey });

  while (!signal.aborted) {
    const log: RunEvent[] = [];
    try {
      await client.follow(runId, (update) => draw(update, log), {
        signal,
        // An edit can reopen a run that has ended.
        until: () => false,
        patienceMs: Infinity,
        onEvents: (events) => log.push(...events),
        onTurns: throttled(() => refresh(runId, 'turns')),
        onOutage: (outage) => report({ outage }),
        onConnection: (isConnected) => {
          report({ isOffline: !isConnected, outage: null });
          if (isConnected) refresh(runId);
        },
      });
    } catch (error) {
      if (signal.aborted) return;
      signOutIfRefused(error);
      if (isFinal(error)) return report({ live: null, error: error as Error, isOffline: false });
      report({ error: error as Error, isOffline: isDrawn });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

function isFinal(error: unknown): boolean {
  if (!(error instanceof ProblemError)) return false;
  return error.problem.status < 500 && error.problem.status !== TOO_MANY_REQUESTS;
}

/** The first call goes through at once, and the last is never dropped. */
function throttled<Args extends unknown[]>(act: (...args: Args) => void): (...args: Args) => void {
  let waiting: Args | null = null;
  let isResting = false;
  const call = (...args: Args): void => {
    waiting = isResting ? args : null;
    if (isResting) return;
    isResting = true;
    setTimeout(() => {
      isResting = false;
      if (waiting) call(...waiting);
    }, DRAW_EVERY_MS);
    act(...args);
  };
  return call;
}
