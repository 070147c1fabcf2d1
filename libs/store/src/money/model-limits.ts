// The limits that the whole fleet keeps on models that have answered 429. A permit is a reservation
// in the ledger under a live lease, so there is nothing to give back and a dead worker leaks none.
import {
  afterRefusal,
  afterReply,
  inForce,
  type LimitedModel,
  type ModelLimit,
  type Permit,
  permitUnder,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';
import { CHANNELS } from '../database/notifications';

const MODEL_LOCKS = 0x6d6f_6465;

const millisecondsOf = (time: string): string =>
  `floor(extract(epoch FROM ${time}) * 1000)::float8`;
const NOW = `${millisecondsOf('clock_timestamp()')} AS now`;

const inFlightOf = (model: string): string => `(
  SELECT count(*) FROM ledger JOIN steps ON steps.id = step_id AND steps.epoch = ledger.epoch
  WHERE ledger.state = 'reserved' AND ledger.model = ${model} AND lease_until > now()
) AS "inFlight"`;

interface Standing {
  limit: ModelLimit | null;
  inFlight: number;
  now: number;
}

@Injectable()
export class ModelLimits {
  constructor(private readonly database: Database) {}

  /** Takes note of a 429. The call must not have been settled yet. */
  refused(reservationId: string, retryAfterMs: number | null): Promise<void> {
    return this.change(reservationId, ({ limit, inFlight, now }, startedAt) =>
      afterRefusal(limit, { startedAt, retryAfterMs, inFlight }, now),
    );
  }

  /** Takes note of a reply to a call that was made under a limit, and wakes those who wait. */
  replied(reservationId: string): Promise<void> {
    return this.change(reservationId, ({ limit }, startedAt) => afterReply(limit, startedAt));
  }

  async list(): Promise<{ models: LimitedModel[]; now: number }> {
    const models = await this.database.sql<LimitedModel & { now: number }>(
      `SELECT model, state AS limit, ${inFlightOf('model_limits.model')}, ${NOW}
       FROM model_limits ORDER BY model`,
    );
    return { models, now: models[0]?.now ?? Date.now() };
  }

  private change(
    reservationId: string,
    rule: (standing: Standing, startedAt: number) => ModelLimit | null,
  ): Promise<void> {
    return this.database.transaction(async (sql) => {
      const [call] = await sql<{ model: string; startedAt: number }>(
        `SELECT model, ${millisecondsOf('at')} AS "startedAt" FROM ledger WHERE id = $1`,
        [reservationId],
      );
      if (!call) return;
      await save(sql, call.model, rule(await lockModel(sql, call.model), call.startedAt));
    });
  }
}

/** Whether a model call may start. Nobody else is told until the transaction, and its reservation, ends. */
export async function askPermit(sql: Sql, model: string): Promise<Permit> {
  const { limit, inFlight, now } = await lockModel(sql, model);
  // One that has lapsed would keep every call on this slow path.
  if (!limit) await save(sql, model, null);
  return permitUnder(limit, inFlight, now);
}

// The lock is not the row's, since the first 429s find no row.
async function lockModel(sql: Sql, model: string): Promise<Standing> {
  await sql('SELECT pg_advisory_xact_lock($1, hashtext($2))', [MODEL_LOCKS, model]);
  const [{ limit, inFlight, now }] = (await sql<Standing>(
    `SELECT (SELECT state FROM model_limits WHERE model = $1) AS limit, ${inFlightOf('$1')}, ${NOW}`,
    [model],
  )) as [Standing];
  return { limit: inForce(limit, now), inFlight, now };
}

async function save(sql: Sql, model: string, limit: ModelLimit | null): Promise<void> {
  const wake = `RETURNING pg_notify('${CHANNELS.permits}', model)`;
  await (limit
    ? sql(
        `INSERT INTO model_limits VALUES ($1, $2)
         ON CONFLICT (model) DO UPDATE SET state = excluded.state ${wake}`,
        [model, JSON.stringify(limit)],
      )
    : sql(`DELETE FROM model_limits WHERE model = $1 ${wake}`, [model]));
}
