import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import pg from 'pg';
import { Database } from './database';

/** Each carries a run's id, unless it says otherwise. */
export const CHANNELS = {
  events: 'echelon_events',
  spend: 'echelon_spend',
  drafts: 'echelon_drafts',
  turns: 'echelon_turns',
  waits: 'echelon_waits',
  /** A step's id, as does `taken`. */
  abort: 'echelon_abort',
  taken: 'echelon_taken',
  /** A worker and a tier. */
  offers: 'echelon_offers',
  /** A model. */
  permits: 'echelon_permits',
  /** Nothing. */
  access: 'echelon_access',
} as const;

const RECONNECT_MS = 1000;

/** PostgreSQL's NOTIFY. It only wakes: one can be missed, so every listener has a poll behind it. */
@Injectable()
export class Notifications implements OnModuleInit, OnApplicationShutdown {
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private client: pg.Client | null = null;
  private closed = false;

  constructor(private readonly database: Database) {}

  /** Returns the function that stops listening. */
  on(channel: keyof typeof CHANNELS, id: string, listener: () => void): () => void {
    const name = `${CHANNELS[channel]} ${id}`;
    this.emitter.on(name, listener);
    return () => this.emitter.off(name, listener);
  }

  /** Resolves at the next one, or after `limitMs` without any. */
  next(channel: keyof typeof CHANNELS, id: string, limitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        stopListening();
        resolve();
      };
      const timer = setTimeout(wake, limitMs);
      const stopListening = this.on(channel, id, wake);
    });
  }

  async onModuleInit(): Promise<void> {
    await this.listen();
  }

  async onApplicationShutdown(): Promise<void> {
    this.closed = true;
    await this.client?.end();
  }

  private async listen(): Promise<void> {
    const client = new pg.Client({ connectionString: this.database.url, keepAlive: true });
    this.client = client;
    client.on('notification', ({ channel, payload }) => this.emitter.emit(`${channel} ${payload}`));
    client.on('error', () => void client.end());
    client.once('end', () => void this.reconnect());
    const listens = Object.values(CHANNELS).map((channel) => `LISTEN ${channel};`);
    try {
      await client.connect();
      await client.query(listens.join(''));
    } catch {
      // Its end brings the next try.
      await client.end();
    }
  }

  private async reconnect(): Promise<void> {
    await sleep(RECONNECT_MS, undefined, { ref: false });
    if (!this.closed) await this.listen();
  }
}
