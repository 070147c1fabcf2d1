// Looks, and changes nothing: a check by a newer build must not upgrade a database that is in use.
import { once } from 'node:events';
import { messageOf } from '@echelon/domain';
import { reachLocalPostgres } from '@echelon/local-postgres';
import { postgresDirIn, type Settings } from '@echelon/settings';
import { NewerSchemaError, SCHEMA_VERSION, schemaVersionOf, type Sql } from '@echelon/store';
import { within } from '@echelon/workspace/waiting';
import { DEFAULT_SCHEMA } from 'bullmq';
import pg from 'pg';
import { holdStack } from '../stack/hold';
import { ANSWER_MS, attempt, failed, type Finding, skipped } from './finding';

const OLDEST_MAJOR = 13;
const CHANNEL = 'echelon_doctor';

/** By error code. */
const FIXES: Record<string, string> = {
  '28P01': 'Correct the user and password in DATABASE_URL.',
  '28000': "Correct the user in DATABASE_URL, or allow it in the server's pg_hba.conf.",
  '3D000': 'Create it with `createdb`, or correct its name in DATABASE_URL.',
  '53300': "Raise the server's max_connections.",
  ERR_INVALID_URL: 'Correct DATABASE_URL, and percent-encode any # / ? in its password.',
};

interface Facts {
  major: number;
  user: string;
  database: string;
  schema: string;
  isReadOnly: boolean;
  mayMakeTables: boolean | null;
  mayMakeQueues: boolean;
  hasTables: boolean;
}

const FACTS = `
  SELECT current_setting('server_version_num')::int / 10000 AS major,
    quote_ident(current_user) AS user,
    quote_ident(current_database()) AS database,
    quote_ident(coalesce(current_schema(), 'public')) AS schema,
    current_setting('transaction_read_only')::bool AS "isReadOnly",
    has_schema_privilege(current_schema(), 'CREATE') AS "mayMakeTables",
    has_database_privilege(current_database(), 'CREATE') OR to_regnamespace($1) IS NOT NULL
      AS "mayMakeQueues",
    to_regclass('migrations') IS NOT NULL AS "hasTables"`;

/** The database and then, unless Redis has them, the queues in it. */
export async function examineDatabase(settings: Settings, folder: Finding): Promise<Finding[]> {
  const { databaseUrl, dataDir } = settings;
  const hasQueues = settings.redisUrl === null;
  const alone = (database: Finding): Finding[] =>
    hasQueues ? [database, skipped('queue', 'It needs the database.')] : [database];
  const examine = async (url: string, whose: string): Promise<Finding[]> => {
    const database = await attempt('database', () => connected(url, (db) => describe(db, whose)));
    if (!hasQueues || database.status === 'failed') return alone(database);
    return [database, await attempt('queue', () => connected(url, (db) => tryQueues(db, url)))];
  };
  if (databaseUrl !== null) return examine(databaseUrl, 'at DATABASE_URL');
  if (folder.status === 'failed') return alone(skipped('database', 'It needs the data folder.'));

  try {
    holdStack(dataDir);
    const postgres = await reachLocalPostgres(postgresDirIn(dataDir));
    return await examine(postgres.url, 'in the data folder').finally(() => postgres.stop());
  } catch (error) {
    return alone(failed('database', messageOf(error)));
  }
}

async function describe(client: pg.Client, whose: string): Promise<string> {
  const { major, user, schema, isReadOnly, mayMakeTables, hasTables } = await factsOf(client);
  if (major < OLDEST_MAJOR) {
    throw new Error(`PostgreSQL ${major} is too old. Upgrade it to ${OLDEST_MAJOR} or later.`);
  }
  if (isReadOnly) throw new Error('It is read-only. Point DATABASE_URL at the primary server.');

  const sql: Sql = async <Row>(text: string) => (await client.query(text)).rows as Row[];
  const version = hasTables ? Number(await schemaVersionOf(sql)) : 0;
  if (version > SCHEMA_VERSION) throw new NewerSchemaError(version);
  if (version === SCHEMA_VERSION) return `PostgreSQL ${major}, ${whose}.`;
  if (!mayMakeTables) {
    throw new Error(
      `${user} may not make tables. As the database's owner, run ` +
        `\`GRANT USAGE, CREATE ON SCHEMA ${schema} TO ${user}\`.`,
    );
  }
  const change = version === 0 ? 'makes' : 'upgrades';
  return `PostgreSQL ${major}, ${whose}. The next start ${change} its tables.`;
}

async function tryQueues(listener: pg.Client, url: string): Promise<string> {
  const { user, database, mayMakeQueues } = await factsOf(listener);
  if (!mayMakeQueues) {
    throw new Error(
      `${user} may not make the queues' schema. As the database's owner, run ` +
        `\`GRANT CREATE ON DATABASE ${database} TO ${user}\`, or set REDIS_URL.`,
    );
  }
  await listener.query(`LISTEN ${CHANNEL}`);
  const heard = once(listener, 'notification');
  const sent = connected(url, (sender) => sender.query(`NOTIFY ${CHANNEL}`));
  await within(ANSWER_MS, Promise.all([heard, sent])).catch((cause: unknown) => {
    throw new Error(
      'A test notification did not arrive, as happens behind a pooler in transaction mode. ' +
        'Point DATABASE_URL at the server itself.',
      { cause },
    );
  });
  return 'On PostgreSQL. A test notification arrived.';
}

async function factsOf(client: pg.Client): Promise<Facts> {
  return (await client.query(FACTS, [DEFAULT_SCHEMA])).rows[0] as Facts;
}

async function connected<T>(url: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  let client: pg.Client;
  try {
    client = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: ANSWER_MS,
      query_timeout: ANSWER_MS,
    });
    await client.on('error', () => undefined).connect();
  } catch (error) {
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
    const fix =
      FIXES[(cause as pg.DatabaseError).code ?? ''] ?? 'Start it, or fix or unset DATABASE_URL.';
    throw new Error(`Cannot connect: ${messageOf(cause)}. ${fix}`, { cause: error });
  }
  return use(client).finally(() => client.end());
}
