import pg from 'pg';

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Every row of every table, as text. */
export async function everythingIn(url) {
  const tables = await query(
    url,
    `SELECT query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, relname), true, true, '') AS text
     FROM pg_stat_user_tables`,
  );
  return tables.map(({ text }) => text).join('\n');
}
