// The run is folded here from its events, as the gateway folds it. The number of the last event
// folded is the cursor, so a connection may drop at any moment and nothing is missed or repeated.
import {
  type ClientMessages,
  evolve,
  type Live,
  messageOf,
  type Run,
  type RunEvent,
  type RunView,
  type ServerMessages,
  toNanos,
  viewRun,
} from '@echelon/domain';
import { io, type Socket } from 'socket.io-client';
import { ProblemError, UnreachableError } from './errors';

const DEFAULT_PATIENCE_MS = 30_000;
const RECONNECT_MS = 250;

export interface RunUpdate {
  /** Built when it is first read, so an update that is passed over costs little. */
  readonly view: RunView;
  /** The folded state, for what the view leaves out. */
  run: Run;
  /** What has happened since the last update. The run's earlier history is not repeated here. */
  events: RunEvent[];
}

export interface FollowOptions {
  /** When to stop. By default, once the run has ended. */
  until?: (update: RunUpdate) => boolean;
  /** Stops following, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Told when the connection is lost, and when it is back. */
  onConnection?: (isConnected: boolean) => void;
  /** Told why the gateway cannot use its database, and null when it can again. */
  onOutage?: (reason: string | null) => void;
  /** Told when some transcript of the run may have grown, which includes each time it connects. */
  onTurns?: () => void;
  /** Given every event once, in order, from the run's first, before the update that includes it. */
  onEvents?: (events: RunEvent[]) => void;
  /** How long to go without a connection before rejecting with UnreachableError. May be Infinity. */
  patienceMs?: number;
}

export async function follow(
  url: string,
  token: string,
  present: RunView,
  onChange: (update: RunUpdate) => void,
  options: FollowOptions,
): Promise<RunUpdate> {
  const { signal, onConnection, patienceMs = DEFAULT_PATIENCE_MS } = options;
  const { until = ({ run }) => run.end !== null } = options;
  signal?.throwIfAborted();

  const socket = open(url, token);
  const listening = new AbortController();
  let giveUp: ReturnType<typeof setTimeout> | undefined;
  let run: Run | null = null;
  let live: Live = {
    drafts: present.drafts,
    waits: present.waits,
    spentNanos: toNanos(present.spentUsd),
    unconfirmedNanos: toNanos(present.unconfirmedUsd),
  };

  const followed = new Promise<RunUpdate>((resolve, reject: (error: Error) => void) => {
    const take = (events: RunEvent[]): void => {
      try {
        run = run || events.length > 0 ? evolve(run, events) : null;
        if (events.length > 0) options.onEvents?.(events);
        // A pause in the run's history must not be mistaken for its present.
        if (!run || run.seq < present.seq) return;
        const news = events.filter((event) => event.seq > present.seq);
        const update = updateOf(run, live, news);
        onChange(update);
        if (until(update)) resolve(update);
      } catch (error) {
        reject(new Error(`Cannot follow run ${present.id}: ${messageOf(error)}`, { cause: error }));
      }
    };
    const awaitConnection = (): void => {
      if (patienceMs === Infinity) return;
      const reason = `no connection for ${patienceMs / 1000} s`;
      giveUp = setTimeout(() => reject(new UnreachableError(url, reason)), patienceMs);
    };

    socket.on('connect', () => {
      clearTimeout(giveUp);
      live = { ...live, outage: null };
      onConnection?.(true);
      socket.emit('subscribe', { runId: present.id, after: run?.seq ?? 0 });
    });
    socket.on('disconnect', (reason) => {
      onConnection?.(false);
      awaitConnection();
      // A gateway that shuts down in good order says goodbye, which Socket.IO takes as final.
      if (reason === 'io server disconnect') socket.connect();
    });
    socket.on('connect_error', (error) => {
      if (!socket.active) reject(new UnreachableError(url, `it refused: ${error.message}`));
    });
    socket.on('events', take);
    const update = (latest: Partial<Live>): void => {
      live = { ...live, ...latest };
      take([]);
    };
    socket.on('spend', update);
    socket.on('drafts', (drafts) => update({ drafts }));
    socket.on('waits', (waits) => update({ waits }));
    socket.on('outage', (outage) => {
      options.onOutage?.(outage);
      update({ outage });
    });
    socket.on('turns', () => options.onTurns?.());
    socket.on('problem', (problem) => reject(new ProblemError(problem)));
    signal?.addEventListener('abort', () => reject(signal.reason as Error), {
      signal: listening.signal,
    });
    awaitConnection();
  });

  return followed.finally(() => {
    listening.abort();
    clearTimeout(giveUp);
    socket.off().disconnect();
  });
}

function updateOf(run: Run, live: Live, events: RunEvent[]): RunUpdate {
  let view: RunView | undefined;
  return {
    run,
    events,
    get view() {
      return (view ??= viewRun(run, live, Date.now()));
    },
  };
}

function open(url: string, token: string): Socket<ServerMessages, ClientMessages> {
  const { origin, pathname } = new URL(`${url}/socket.io`);
  return io(origin, {
    path: pathname,
    auth: { token },
    forceNew: true,
    transports: ['websocket', 'polling'],
    tryAllTransports: true,
    reconnectionDelay: RECONNECT_MS,
    reconnectionDelayMax: 8 * RECONNECT_MS,
  });
}
