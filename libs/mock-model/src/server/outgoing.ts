import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@echelon/domain';
import { ApiError } from '../api/errors';
import type { StreamEvent } from '../api/wire';

const PING_MS = 200;
/** Clients drop what they have not read when a socket dies. */
const READ_BEFORE_RESET_MS = 25;
const CLIENT_CLOSED = 499;

/** The response to one request. */
export class Outgoing {
  readonly id = randomUUID().replaceAll('-', '');
  /** Aborts when the response has ended or the client has gone. */
  readonly signal: AbortSignal;
  error: string | null = null;
  private pings: NodeJS.Timeout | undefined;

  constructor(private readonly response: ServerResponse) {
    const closed = new AbortController();
    this.signal = closed.signal;
    response.setHeader('request-id', `req_${this.id}`);
    response.once('close', () => {
      clearInterval(this.pings);
      closed.abort();
    });
  }

  get status(): number {
    return this.response.headersSent ? this.response.statusCode : CLIENT_CLOSED;
  }

  json(body: object, status = 200): void {
    this.response.writeHead(status, { 'content-type': 'application/json' });
    this.response.end(JSON.stringify(body));
  }

  /** Opens the stream, and pings until there are events to send. */
  keepAlive(): void {
    if (this.response.headersSent || this.signal.aborted) return;
    this.write([{ type: 'ping' }]);
    this.pings = setInterval(() => this.write([{ type: 'ping' }]), PING_MS);
  }

  send(events: StreamEvent[]): void {
    clearInterval(this.pings);
    this.write(events);
  }

  /** Spaces the deltas evenly over `ms`. Returns how many the client stayed for, from 0 to 1. */
  async spread(events: StreamEvent[], ms: number): Promise<number> {
    const isDelta = ({ type }: StreamEvent): boolean => type === 'content_block_delta';
    const total = events.filter(isDelta).length;
    const from = Date.now();
    let sent = 0;
    for (const event of events) {
      if (isDelta(event)) {
        const waitMs = from + (ms * (sent + 1)) / total - Date.now();
        if (waitMs > 0) await sleep(waitMs, null, { signal: this.signal }).catch(() => null);
        if (this.signal.aborted) return sent / total;
        sent += 1;
      }
      this.send([event]);
    }
    return 1;
  }

  end(): void {
    this.response.end();
  }

  async reset(): Promise<void> {
    await sleep(READ_BEFORE_RESET_MS);
    this.response.destroy();
  }

  async untilClosed(): Promise<void> {
    if (!this.signal.aborted) await once(this.signal, 'abort');
  }

  /** Once a stream is open, an error can only go out as an event. */
  fail(cause: unknown): void {
    if (this.signal.aborted) return;
    const error =
      cause instanceof ApiError
        ? cause
        : new ApiError(500, { message: `The mock model failed: ${messageOf(cause)}` });
    const body = error.toBody(`req_${this.id}`);
    const { retryAfterSeconds } = error.details;
    this.error = error.message;

    if (this.response.headersSent) {
      this.send([body]);
      this.end();
    } else if (error.status === 413) {
      // The real one comes from a proxy, so clients must not count on JSON.
      this.response.writeHead(413, { 'content-type': 'text/plain' }).end(error.message);
    } else {
      if (retryAfterSeconds !== undefined)
        this.response.setHeader('retry-after', retryAfterSeconds);
      this.json(body, error.status);
    }
  }

  private write(events: StreamEvent[]): void {
    if (!this.response.headersSent) {
      this.response.writeHead(200, { 'content-type': 'text/event-stream' });
    }
    this.response.write(
      events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
    );
  }
}
