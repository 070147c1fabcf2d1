import pg from 'pg';
import { DataSource, type QueryRunner } from 'typeorm';
import { ENTITIES } from './entities';
import { Initial1799020800000 } from './migrations/1799020800000-initial';
import { Priorities1799107200400 } from './migrations/1799107200400-priorities';

/** Runs one statement and gives its rows. */
export type Sql = <Row = unknown>(text: string, parameters?: unknown[]) => Promise<Row[]>;

const MIGRATION_LOCK = 0x6563_6865;

/** Plain reads go through `source`. Writes whose safety rests on their exact SQL go through `sql`. */
export class Database {
  private constructor(
    readonly url: string,
    readonly source: DataSource,
  ) {}

  /** Connects and migrates. Services that start together take turns. */
  static async open(url: string): Promise<Database> {
    const source = await new DataSource({
      type: 'postgres',
      driver: pg,
      url,
      entities: ENTITIES,
      migrations: [Initial1799020800000, Priorities1799107200400],
      parseInt8: true,
      installExtensions: false,
      poolSize: 10,
      connectTimeoutMS: 30_000,
    }).initialize();
    const database = new Database(url, source);
    try {
      await database.transaction(async (sql) => {
        await sql('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
        await source.runMigrations();
      });
    } catch (error) {
      await source.destroy();
      throw error;
    }
    return database;
  }

  readonly sql: Sql = async <Row>(text: string, parameters?: unknown[]) => {
    const runner = this.source.createQueryRunner();
    try {
      return await sqlOn(runner)<Row>(text, parameters);
    } finally {
      await runner.release();
    }
  };

  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.source.transaction((manager) => work(sqlOn(manager.queryRunner as QueryRunner)));
  }

  close(): Promise<void> {
    return this.source.destroy();
  }
}

function sqlOn(runner: QueryRunner): Sql {
  return async <Row>(text: string, parameters?: unknown[]) =>
    (await runner.query(text, parameters, true)).records as Row[];
}
