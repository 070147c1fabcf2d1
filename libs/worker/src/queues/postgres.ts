// BullMQ's PostgreSQL backend, fitted to many small batches of short jobs.
import { preparedAs } from '@echelon/store';
import {
  DEFAULT_SCHEMA,
  PostgresConnection,
  PostgresQueueBackend,
  type QueueBaseOptions,
} from 'bullmq';
import pg from 'pg';

const QUERY_CONNECTIONS = 6;
const SESSION = [
  `search_path = ${DEFAULT_SCHEMA}`,
  // The sweep sends a lost job again, so none needs to wait for the disk.
  'synchronous_commit = off',
  // Its statements look a job up by key or by queue, so one plan suits all values, at any size of table.
  ...['plan_cache_mode = force_generic_plan', 'enable_seqscan = off', 'jit = off'],
];

/** `consumers` is the number of queues that this process takes jobs from. */
export function queuePool(url: string, consumers: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    // Not as `options`, which any in the URL would replace.
    onConnect: (client): unknown => client.query(SESSION.map((each) => `SET ${each};`).join('')),
    keepAlive: true,
    // Each consumer keeps one connection to listen on. With none to spare, all would hang.
    max: consumers + QUERY_CONNECTIONS,
  });
  const query = pool.query.bind(pool);
  return Object.assign(pool, {
    query: (text: string, values?: unknown[]) => query(preparedAs(text, values)),
  });
}

type Entries = Parameters<PostgresQueueBackend['addJobs']>;

export class PostgresBackend extends PostgresQueueBackend {
  constructor(
    pool: pg.Pool,
    private readonly queue: string,
    options: QueueBaseOptions<pg.Pool>,
  ) {
    super(new MigratedConnection(pool), queue, options, true);
  }

  /** As a flow, which is just as atomic. BullMQ's own way makes two temporary tables for each batch. */
  override async addJobs(entries: Entries[0]): Promise<string[]> {
    const added = await this.addFlow(
      entries.map(({ job: jobData, jobId, parentKeyOpts = {} }) => ({
        ...{ jobData, jobId, parentKeyOpts },
        ...{ prefix: '', queueName: this.queue },
      })),
    );
    return added.map(([error, id]) => {
      if (error) throw error;
      return String(id);
    });
  }
}

/** BullMQ checks the schema once for each queue, and a queue whose check met an outage never works. */
class MigratedConnection extends PostgresConnection {
  override waitUntilReady(): Promise<void> {
    return Promise.resolve();
  }
}
