// Holds the coordinator inside chosen transactions, by triggers that wait for a test's locks.

/** Before the commit, and during it: that one ends after the gateway's death. */
const MOMENTS = ['IMMEDIATE', 'DEFERRED'];

/** A run's creation, and the end of each of its steps. */
export const transitionsOf = (events) => [
  'created',
  ...new Set(
    events
      .filter(({ type }) => type === 'step.opened')
      .map(({ step }) => `${step.kind} ${step.nodeId} ${step.attempt}`),
  ),
];

/**
 * Deals the transitions out among the runs that have these idempotency keys, and sets a trap at
 * both moments of each. `rows` must keep to one connection, which holds the locks.
 */
export async function setTraps(rows, transitions, keys) {
  await rows(`CREATE TABLE traps (id serial, key text, transition text, moment text);
    CREATE FUNCTION trap() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      PERFORM pg_advisory_xact_lock_shared(traps.id) FROM traps JOIN runs ON idempotency_key = key
      WHERE runs.id = new.run_id AND moment = tg_argv[0] AND transition = CASE tg_op
        WHEN 'INSERT' THEN 'created'
        ELSE concat_ws(' ', old.task->>'kind', old.task->>'nodeId', old.task->>'attempt') END;
      RETURN NULL;
    END $$`);
  for (const moment of MOMENTS) {
    await rows(`CREATE CONSTRAINT TRIGGER trap_${moment} AFTER INSERT OR UPDATE OF task ON steps
      DEFERRABLE INITIALLY ${moment} FOR EACH ROW EXECUTE FUNCTION trap('${moment}')`);
    for (const [index, transition] of transitions.entries()) {
      const values = [keys[index % keys.length], transition, moment];
      await rows('INSERT INTO traps VALUES (DEFAULT, $1, $2, $3)', values);
    }
  }
  await rows('SELECT pg_advisory_lock(id) FROM traps');

  const SPRUNG = "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
  return {
    left: async () => (await rows('SELECT FROM traps')).length,
    /** Whether each run that has a trap left is in one. */
    areSprung: async () =>
      (await rows(`SELECT FROM traps GROUP BY key HAVING NOT bool_or(id IN (${SPRUNG}))`))
        .length === 0,
    removeSprung: () =>
      rows(`WITH gone AS (DELETE FROM traps WHERE id IN (${SPRUNG}) RETURNING id)
        SELECT pg_advisory_unlock(id) FROM gone`),
  };
}
