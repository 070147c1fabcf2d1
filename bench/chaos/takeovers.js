// How long a dead or frozen worker's steps wait for another. A trigger notes each claim.

export const RESUME_LIMIT_MS = 20_000;

export function watchClaims(postgres) {
  return postgres.rows(`
    CREATE TABLE chaos_claims (step_id text, epoch int, holder text, was_held boolean, at timestamptz);
    CREATE FUNCTION chaos_note_claim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO chaos_claims VALUES (new.id, new.epoch, current_setting('application_name'),
        old.lease_until IS NOT NULL, clock_timestamp());
      RETURN NULL;
    END $$;
    CREATE TRIGGER chaos_claims AFTER UPDATE OF epoch ON steps FOR EACH ROW
      WHEN (new.epoch > old.epoch) EXECUTE FUNCTION chaos_note_claim()`);
}

/** Who holds a step now. Nobody, as far as can be told, while PostgreSQL is down. */
export async function holders({ pool }) {
  const held = `SELECT holder FROM chaos_claims JOIN steps ON id = step_id
    WHERE steps.epoch = chaos_claims.epoch AND lease_until > now()`;
  const { rows } = await pool.query(held).catch(() => ({ rows: [] }));
  return rows.map(({ holder }) => holder);
}

/** `netMs` leaves out the time in which PostgreSQL, Redis or every gateway was down as well. */
export async function takeoversAfter(kind, postgres, faults) {
  const claims = await postgres.rows(
    `SELECT step_id AS step, lost.holder, lost.at AS "heldAt", next.at
     FROM chaos_claims AS lost JOIN chaos_claims AS next USING (step_id)
     WHERE next.epoch = lost.epoch + 1 AND next.was_held`,
  );
  return claims.flatMap(({ step, holder, heldAt, at }) => {
    // A claim that was on its way when the signal came is noted just after it.
    const fault = faults.find(
      (one) => one.victim === holder && one.endedAt > heldAt && one.at < at,
    );
    if (fault?.kind !== kind) return [];
    const ms = at - fault.at;
    return [{ step, ms, netMs: ms - outageWithin(fault.at, Number(at), faults) }];
  });
}

function outageWithin(from, until, faults) {
  let [totalMs, reached] = [0, from];
  for (const { at, endedAt } of faults.filter(({ isOutage }) => isOutage)) {
    const end = Math.min(endedAt, until);
    totalMs += Math.max(0, end - Math.max(at, reached));
    reached = Math.max(reached, end);
  }
  return totalMs;
}
