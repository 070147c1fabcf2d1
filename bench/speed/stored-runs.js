import { grid } from './shapes.js';

/** Copies of one real run, with its events, under new ids. */
export async function storeRuns(rig, count) {
  await rig.script(grid(1, 1));
  const { id } = (await rig.run()).view;
  await rig.postgres.rows(
    `WITH ids AS (SELECT gen_random_uuid() AS id FROM generate_series(1, $2)), copied AS (
       INSERT INTO runs (id, seq, status, summary, request_hash)
       SELECT ids.id, seq, status, replace(summary::text, $3, ids.id::text)::json, request_hash
       FROM ids, runs WHERE runs.id = $1
     ), funded AS (INSERT INTO budgets (run_id) TABLE ids)
     INSERT INTO events SELECT id, seq, replace(event::text, $3, id::text)::json
     FROM ids, events WHERE run_id = $1`,
    [id, count - 1, id],
  );
}
