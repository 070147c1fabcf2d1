import { subscriptionSchema } from '@echelon/domain';
import { Notifications, outlastOutage } from '@echelon/store';
import { OutageWatch } from '@echelon/worker';
import { type OnGatewayConnection, type OnGatewayInit, WebSocketGateway } from '@nestjs/websockets';
import type { Server } from 'socket.io';
import { type Caller, Keyring, TOKEN_HELP } from '../access/keyring';
import { Rates } from '../access/rates';
import { Audience } from '../dashboard/audience';
import { problemFor, ProblemError, validationError } from '../http/problems';
import { RunIdPipe } from '../http/run-id.pipe';
import { Feed, type RunSocket } from './feed';
import { Outlet } from './outlet';
import { Revocations } from './revocations';
import { RunReads } from './run-reads';

const MAX_FEEDS = 200;
const MAX_MESSAGE_BYTES = 64 * 1024;

@WebSocketGateway({ serveClient: false, maxHttpBufferSize: MAX_MESSAGE_BYTES })
export class EventsGateway implements OnGatewayInit<Server>, OnGatewayConnection<RunSocket> {
  constructor(
    private readonly keyring: Keyring,
    private readonly rates: Rates,
    private readonly revocations: Revocations,
    private readonly audience: Audience,
    private readonly runIds: RunIdPipe,
    private readonly reads: RunReads,
    private readonly notifications: Notifications,
    private readonly outages: OutageWatch,
  ) {}

  afterInit(server: Server): void {
    this.outages.watch((reason) => server.emit('outage', reason));
    server.use((socket, next) => {
      this.keyring.identify(socket.handshake.auth.token).then(
        (caller) => {
          socket.data = caller;
          next(caller ? undefined : new Error(TOKEN_HELP));
        },
        // A client takes a refusal as final. With the database away, it should try again.
        () => socket.conn.close(),
      );
    });
  }

  handleConnection(socket: RunSocket): void {
    this.revocations.watch(socket);
    const feeds = new Map<string, Feed>();
    if (this.outages.reason !== null) socket.emit('outage', this.outages.reason);
    const outlet = new Outlet(socket.conn);
    socket.on('subscribe', (request: unknown) => {
      this.subscribe(socket, outlet, feeds, request).catch((error: unknown) =>
        socket.emit('problem', problemFor(error)),
      );
    });
    socket.on('disconnect', this.audience.noteSocket());
    socket.on('disconnect', () => feeds.forEach((feed) => feed.close()));
  }

  private async subscribe(
    socket: RunSocket,
    outlet: Outlet,
    feeds: Map<string, Feed>,
    request: unknown,
  ): Promise<void> {
    this.rates.count((socket.data as Caller).name, 'reads');
    const parsed = subscriptionSchema.safeParse(request);
    if (!parsed.success) throw validationError(parsed.error.issues);
    // A client takes a problem as final, so one that reconnects in an outage is kept waiting.
    const runId = await outlastOutage(async () =>
      socket.connected ? this.runIds.transform(parsed.data.runId) : null,
    );
    if (runId === null || !socket.connected) return;
    if (!feeds.has(runId) && feeds.size >= MAX_FEEDS) {
      throw new ProblemError(400, `A socket can follow ${MAX_FEEDS} runs. Open another.`);
    }

    // Subscribing again moves the cursor, and never doubles the feed.
    feeds.get(runId)?.close();
    const { reads, notifications } = this;
    feeds.set(runId, new Feed(socket, outlet, runId, parsed.data.after, reads, notifications));
  }
}
