import pg from 'pg';
import { DataSource, type QueryRunner } from 'typeorm';
import { ENTITIES } from './entities';
import { migrate, MIGRATIONS } from './schema';

/** Runs one statement and gives its rows. */
export type Sql = <Row = unknown>(text: string, parameters?: unknown[]) => Promise<Row[]>;

/** Plain reads go through `source`. Writes whose safety rests on their exact SQL go through `sql`. */
export class Database {
  private constructor(
    readonly url: string,
    readonly source: DataSource,
  ) {}

  /** Connects and migrates. It throws a NewerSchemaError if a newer build got there first. */
  static async open(url: string): Promise<Database> {
    const source = await new DataSource({
      type: 'postgres',
      driver: pg,
      url,
      entities: ENTITIES,
      migrations: MIGRATIONS,
      parseInt8: true,
      installExtensions: false,
      poolSize: 10,
      connectTimeoutMS: 30_000,
    }).initialize();
    try {
      await migrate(source);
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
