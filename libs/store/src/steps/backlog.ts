import type { QueueKey } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { UNHELD, WAITED_SECONDS } from './record-steps';

export interface QueueBacklog extends QueueKey {
  waiting: number;
  /** Put off until later, so more workers would not help them. */
  delayed: number;
  longestWaitSeconds: number;
}

/** The work in hand. It is read from the steps, which are right whatever became of their jobs. */
@Injectable()
export class Backlog {
  constructor(private readonly database: Database) {}

  /** Only those that have a step which nobody holds. */
  queues(): Promise<QueueBacklog[]> {
    return this.database.sql(
      `SELECT service, tier, count(*) FILTER (WHERE ready_at <= now()) AS waiting,
         count(*) FILTER (WHERE ready_at > now()) AS delayed,
         max(${WAITED_SECONDS}) AS "longestWaitSeconds"
       FROM steps WHERE ${UNHELD} GROUP BY service, tier`,
    );
  }

  unfinishedRuns(): Promise<{ status: string; count: number }[]> {
    return this.database.sql(
      `SELECT status, count(id) FROM unnest(ARRAY['running', 'waiting', 'paused']) AS status
       LEFT JOIN runs USING (status) GROUP BY status`,
    );
  }
}
