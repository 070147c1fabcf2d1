import { Injectable } from '@nestjs/common';
import type { Request } from 'express';

/** A browser runs the timers of a hidden tab only once a minute. */
const RECENT_MS = 90_000;

/** Whether anyone is watching this gateway. A background stack stays up for them. */
@Injectable()
export class Audience {
  private sockets = 0;
  private browsedAt = -Infinity;

  isPresent(now: number): boolean {
    return this.sockets > 0 || now - this.browsedAt < RECENT_MS;
  }

  /** Only browsers send the header. A command is known by its process, and is gone when that ends. */
  noteRequest({ headers }: Pick<Request, 'headers'>, now: number): void {
    if (headers['sec-fetch-site'] !== undefined) this.browsedAt = now;
  }

  /** Returns the function to call when the socket has closed. */
  noteSocket(): () => void {
    this.sockets++;
    return () => void this.sockets--;
  }
}
