// The one place that knows whether BullMQ runs on Redis or on PostgreSQL.
import { messageOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import type { BullRootModuleOptions } from '@nestjs/bullmq';
import { type QueueBaseOptions, runMigrations } from 'bullmq';
import { Redis } from 'ioredis';
import type pg from 'pg';
import { PostgresBackend, queuePool } from './postgres';
import { warnOfQueue } from './trouble';

/** A call to a Redis that is down waits until it is back, so no caller waits longer than this. */
export const QUEUE_ANSWER_MS = 3000;

export class QueueBackend {
  private constructor(
    readonly options: BullRootModuleOptions,
    readonly close: () => Promise<void>,
    /** Resolves if the server answers. */
    readonly ping: () => Promise<unknown>,
  ) {}

  /** `consumers` is the number of queues that this process takes jobs from. */
  static open(
    redisUrl: string | null,
    databaseUrl: string,
    consumers: number,
  ): Promise<QueueBackend> {
    return redisUrl === null ? this.onPostgres(databaseUrl, consumers) : this.onRedis(redisUrl);
  }

  private static async onRedis(url: string): Promise<QueueBackend> {
    const redis = new Redis(url, { maxRetriesPerRequest: null, lazyConnect: true });
    let cause: unknown;
    redis.on('error', (error) => (cause = error));
    try {
      await redis.connect();
    } catch (error) {
      redis.disconnect();
      throw new SetupError(
        `Cannot reach Redis: ${messageOf(cause ?? error).replace(/\.$/, '')}. Start it, or fix or unset REDIS_URL.`,
        { cause },
      );
    }
    const close = (): Promise<void> => Promise.resolve(redis.disconnect());
    // While it is down, each ping would be kept for when it is back.
    const ping = (): Promise<unknown> =>
      redis.status === 'ready' ? redis.ping() : Promise.reject(new Error('Redis is down.'));
    return new QueueBackend({ connection: redis, prefix: 'echelon' }, close, ping);
  }

  private static async onPostgres(url: string, consumers: number): Promise<QueueBackend> {
    const pool = queuePool(url, consumers);
    // Every queue adds a listener of its own.
    pool.setMaxListeners(0).on('error', (err) => warnOfQueue(err));
    // One that breaks while it is checked out would otherwise end the process.
    pool.on('connect', (client) => client.on('error', () => undefined));
    const close = (): Promise<void> => {
      // Its connections are still closing when the private database stops, which is no news.
      pool.removeAllListeners('error').on('error', () => undefined);
      return pool.end();
    };
    try {
      const client = await pool.connect();
      await runMigrations(client).finally(() => client.release());
    } catch (error) {
      await close();
      throw error;
    }
    const backendFactory = (name: string, options: QueueBaseOptions<pg.Pool>): PostgresBackend =>
      new PostgresBackend(pool, name, options);
    return new QueueBackend({ connection: pool, backendFactory }, close, () =>
      pool.query('SELECT 1'),
    );
  }
}
