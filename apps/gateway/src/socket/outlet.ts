import type { Socket } from 'socket.io';

/** Reads the database and emits. It never rejects. */
type Send = () => Promise<void>;

const SENDS_AT_ONCE = 4;
/** Feeds never get near this. Only a client that provokes problems and reads none does. */
const MAX_UNSENT_PACKETS = 500;

/**
 * Lets a socket's feeds read and send only while its client takes what it is sent. What a slow client
 * has yet to get thus waits in the database, and not in this process.
 */
export class Outlet {
  private readonly waiting = new Set<Send>();
  private readonly sending = new Set<Send>();
  private unsent = 0;

  constructor(connection: Socket['conn']) {
    connection.on('packetCreate', () => {
      if (++this.unsent === MAX_UNSENT_PACKETS) setImmediate(() => connection.close(true));
    });
    // The transport takes the queued packets only once it has written the ones before them.
    connection.on('drain', () => {
      this.unsent = 0;
      queueMicrotask(() => this.proceed());
    });
  }

  get isBackedUp(): boolean {
    return this.unsent > 0;
  }

  /** Has it run once more, however often this is asked, and never twice at once. */
  request(send: Send): void {
    this.waiting.add(send);
    this.proceed();
  }

  withdraw(send: Send): void {
    this.waiting.delete(send);
  }

  private proceed(): void {
    for (const send of this.waiting) {
      if (this.isBackedUp || this.sending.size === SENDS_AT_ONCE) return;
      if (this.sending.has(send)) continue;
      this.waiting.delete(send);
      this.sending.add(send);
      void send().finally(() => {
        this.sending.delete(send);
        this.proceed();
      });
    }
  }
}
