import pg from 'pg';
import {
  DataSource,
  QueryFailedError,
  type QueryRunner,
  QueryRunnerAlreadyReleasedError,
} from 'typeorm';
import { ENTITIES } from './entities';
import { OutageRecord } from './outage-record';
import { migrateIn, MIGRATIONS } from './schema';

/** Runs one statement and gives its rows. */
export type Sql = <Row = unknown>(text: string, parameters?: unknown[]) => Promise<Row[]>;

/** A frozen process would otherwise keep its locks, and with them the run, for as long as it is frozen. */
const IDLE_LIMIT_MS = 8000;

/** A plan is kept, and one that was made while its table was small must still suit it once it is large. */
const PLANNING = 'SET enable_seqscan = off; SET jit = off';

/** Plain reads go through `source`. Writes whose safety rests on their exact SQL go through `sql`. */
export class Database {
  readonly outages = new OutageRecord();

  private constructor(
    readonly url: string,
    readonly source: DataSource,
  ) {}

  /** Connects and migrates. It throws a NewerSchemaError if a newer build got there first. */
  static async open(url: string): Promise<Database> {
    const source = await sourceAt(url, MIGRATIONS).initialize();
    try {
      await source.transaction((manager) => migrateIn(manager.queryRunner as QueryRunner));
    } catch (error) {
      await source.destroy();
      throw error;
    }
    return new Database(url, source);
  }

  readonly sql: Sql = async <Row>(text: string, parameters?: unknown[]) => {
    const runner = this.source.createQueryRunner();
    try {
      return await sqlOn(runner)<Row>(text, parameters);
    } catch (error) {
      this.outages.note(error);
      throw error;
    } finally {
      await runner.release();
    }
  };

  /** The server ends it if `idleLimitMs` pass between two statements. Zero is no limit. */
  async transaction<T>(work: (sql: Sql) => Promise<T>, idleLimitMs = IDLE_LIMIT_MS): Promise<T> {
    const runner = this.source.createQueryRunner();
    try {
      await runner.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${idleLimitMs}`);
      const result = await work(sqlOn(runner));
      await runner.query('COMMIT');
      return result;
    } catch (error) {
      this.outages.note(error);
      await runner.query('ROLLBACK').catch(() => undefined);
      throw error;
    } finally {
      await runner.release();
    }
  }

  close(): Promise<void> {
    return this.source.destroy();
  }
}

export function sourceAt(url: string, migrations: typeof MIGRATIONS): DataSource {
  return new DataSource({
    type: 'postgres',
    driver: pg,
    url,
    entities: ENTITIES,
    migrations,
    parseInt8: true,
    installExtensions: false,
    poolSize: 10,
    connectTimeoutMS: 30_000,
    extra: {
      ...{ keepAlive: true, keepAliveInitialDelayMillis: 10_000 },
      onConnect: (client: pg.Client) => client.query(PLANNING),
    },
  });
}

const statementNames = new Map<string, string>();

/** Planning a statement costs the server more than running it, so each connection prepares it once. */
export function preparedAs(text: string, values?: unknown[]): pg.QueryConfig {
  if (values && !statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return { name: statementNames.get(text), text, values };
}

export function sqlOn(runner: QueryRunner): Sql {
  return async <Row>(text: string, values?: unknown[]) => {
    if (runner.isReleased) throw new QueryRunnerAlreadyReleasedError();
    const client = (await runner.connect()) as pg.PoolClient;
    try {
      return (await client.query(preparedAs(text, values))).rows as Row[];
    } catch (error) {
      throw new QueryFailedError(text, undefined, error as Error);
    }
  };
}
