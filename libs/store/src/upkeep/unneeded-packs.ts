// Runs share packs and no table says which, so what a run needs is read from what it has stored.
// Documents are searched as text, since PostgreSQL cannot look into one that holds a NUL.
import type { Sql } from '../database/database';

/**
 * The packs that were last used before `horizon`, and that no run outside `except` needs. A kind of
 * key that is not named here is never among them.
 *
 * A run names only changes that it stored itself. So the only runs to search for old changes are
 * those that began before the horizon, and few of them outlive a pruning.
 */
export async function unneededPacks(sql: Sql, horizon: Date, except: string[]): Promise<string[]> {
  const rows = await sql<{ key: string }>(
    `WITH RECURSIVE kept AS (
       SELECT id, created_at, summary FROM runs WHERE id NOT IN (SELECT unnest($2::uuid[]))
     ), early AS (
       SELECT id AS run_id FROM kept WHERE created_at <= $1
     ), documents (body) AS (
       SELECT event::text FROM events JOIN early USING (run_id)
       UNION ALL SELECT entry::text FROM transcripts JOIN early USING (run_id)
       UNION ALL SELECT concat(task, outcome, revision)
         FROM steps JOIN early USING (run_id) LEFT JOIN showcases ON step_id = id
     ), bases (key) AS (
       SELECT 'base/' || substring(summary::text FROM '"base":"([0-9a-f]+)"') FROM kept
       UNION SELECT 'base/' || submodule[1] FROM bases JOIN packs USING (key),
         regexp_matches(record::text, '"commit":"([0-9a-f]+)"', 'g') AS submodule
     )
     SELECT key FROM packs WHERE used_at < $1 AND key ~ '^(base|change|baggage)/'
     EXCEPT SELECT key FROM bases
     EXCEPT SELECT 'baggage/' || id FROM runs
     EXCEPT SELECT 'change/' || change[1]
       FROM documents, regexp_matches(body, '[0-9a-f]{32}', 'g') AS change`,
    [horizon, except],
  );
  return rows.map(({ key }) => key);
}
