// Every model call reserves its worst case here before it starts, and settles when it ends. Spent
// plus reserved never passes a limit, so neither does the bill, whatever crashes.
import { randomUUID } from 'node:crypto';
import {
  type Account,
  type Admission,
  admit,
  type Charge,
  type Nanos,
  type Permit,
  promptTokens,
  type ReservationRequest,
  type Spend,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';
import { CHANNELS } from '../database/notifications';
import { HELD, type Lease, LeaseLostError } from '../steps/steps';
import { APPEND, type TranscriptEntry, valuesToAppend } from '../steps/transcripts';
import { askPermit } from './model-limits';
import { CeilingRow } from './rows';

/** `id` names the reservation, if one was granted. `isLimited` says that its model has a limit. */
export type Reserved =
  | (Admission & { id: string; isLimited: boolean })
  | Exclude<Permit, { type: 'go' }>
  | { type: 'paused' };

export interface Totals extends Spend {
  reservedNanos: Nanos;
}

export interface Settled {
  model: string;
  /** That of its step. */
  tier: string | null;
  nanos: Nanos;
}

interface Taken {
  isTaken: boolean;
  isLimited: boolean;
}

const TOTALS = `spent_nanos AS "spentNanos", reserved_nanos AS "reservedNanos",
  unconfirmed_nanos AS "unconfirmedNanos"`;

@Injectable()
export class Ledger {
  constructor(private readonly database: Database) {}

  async reserve(lease: Lease, request: ReservationRequest): Promise<Reserved> {
    const { model, worstNanos, floorNanos } = request;
    const id = randomUUID();
    const take = async (sql: Sql, nanos: Nanos, isLocked: boolean): Promise<Taken> => {
      const [taken] = await sql<Taken>(
        `WITH limited AS (SELECT FROM model_limits WHERE model = $4), budget AS (
           UPDATE budgets SET reserved_nanos = reserved_nanos + $5 FROM steps
           WHERE ${HELD} AND budgets.run_id = steps.run_id AND NOT paused
             AND (limit_nanos IS NULL OR spent_nanos + reserved_nanos + $5 <= limit_nanos)
             AND ($6 OR NOT (EXISTS (SELECT FROM ceilings) OR EXISTS (TABLE limited)))
           RETURNING budgets.run_id
         ), reserved AS (
           INSERT INTO ledger (id, run_id, step_id, epoch, model, nanos)
           SELECT $3, run_id, $1, $2, $4, $5 FROM budget
         )
         SELECT EXISTS (TABLE budget) AS "isTaken", EXISTS (TABLE limited) AS "isLimited"`,
        [lease.stepId, lease.epoch, id, model, nanos, isLocked],
      );
      return taken as Taken;
    };

    // Nearly always there is room, and this one statement is all that it takes.
    const { isTaken, isLimited } = await take(this.database.sql, worstNanos, false);
    if (isTaken) return { type: 'grant', id, nanos: worstNanos, loweredBy: null, isLimited };
    return this.database.transaction(async (sql) => {
      const accounts = await this.lockAccounts(sql, lease.runId);
      if (!accounts) return { type: 'paused' };
      const admission = admit(accounts, worstNanos, floorNanos);
      if (admission.type === 'grant') {
        const permit = isLimited ? await askPermit(sql, model) : null;
        if (permit && permit.type !== 'go') return permit;
        if (!(await take(sql, admission.nanos, true)).isTaken)
          throw new LeaseLostError(lease.stepId);
      }
      return { ...admission, id, isLimited };
    });
  }

  /**
   * With no charge the call's end is unknown, and it costs its whole reservation. A charge that
   * comes later, from a holder that was taken for dead, puts that right. Null if nothing changed.
   */
  async settle(id: string, charge: Charge | null): Promise<Settled | null> {
    const [settled] = await this.database.sql<Settled>(
      `WITH ${settling(1)} SELECT model, nanos, tier FROM settled`,
      valuesToSettle(id, charge),
    );
    return settled ?? null;
  }

  /** Settles a model call and stores its reply, at once. The charge stands even if the lease is lost. */
  async settleReply(
    id: string,
    charge: Charge | null,
    lease: Lease,
    reply: TranscriptEntry,
  ): Promise<{ call: Settled | null; isStored: boolean }> {
    const entry = valuesToAppend(lease, reply);
    // The columns are worked out in order, which locks the budget before the step, as decisions do.
    const [row] = await this.database.sql<{ call: Settled | null; isStored: boolean }>(
      `WITH ${settling(entry.length + 1)}, appended AS (${APPEND})
       SELECT (SELECT json_build_object('model', model, 'nanos', nanos, 'tier', tier) FROM settled) AS call,
         EXISTS (TABLE appended) AS "isStored"`,
      [...entry, ...valuesToSettle(id, charge)],
    );
    return row ?? { call: null, isStored: false };
  }

  /** Charges the model calls whose holder is gone, so that their reservations block nobody. */
  async settleAbandoned(): Promise<Settled[]> {
    const rows = await this.database.sql<{ id: string }>(
      `SELECT id FROM ledger WHERE state = 'reserved' AND NOT EXISTS (
         SELECT FROM steps WHERE id = step_id AND steps.epoch = ledger.epoch AND lease_until > now()
       )`,
    );
    const settled = [];
    for (const { id } of rows) settled.push(await this.settle(id, null));
    return settled.filter((call) => call !== null);
  }

  /** With `lock`, no model call can reserve until the transaction ends. */
  async totals(runId: string, sql = this.database.sql, lock = false): Promise<Totals> {
    const [totals] = await sql<Totals>(
      `SELECT ${TOTALS} FROM budgets WHERE run_id = $1 ${lock ? 'FOR UPDATE' : ''}`,
      [runId],
    );
    if (!totals) throw new Error(`Run ${runId} has no budget.`);
    return totals;
  }

  /** Aborted steps count too, which the events cannot tell. */
  async spentByTier(runId: string): Promise<Record<string, Nanos>> {
    const rows = await this.database.sql<{ tier: string; nanos: Nanos }>(
      `SELECT tier, sum(nanos)::bigint AS nanos FROM steps JOIN ledger ON step_id = steps.id
       WHERE steps.run_id = $1 AND ledger.state <> 'reserved' GROUP BY tier`,
      [runId],
    );
    return Object.fromEntries(rows.map(({ tier, nanos }) => [tier, nanos]));
  }

  /** It is stored, not read from each worker's config, so that it binds every one of them. */
  async setDayCeiling(limitNanos: Nanos | null): Promise<void> {
    const { manager } = this.database.source;
    if (limitNanos === null) await manager.delete(CeilingRow, { period: 'day' });
    else await manager.upsert(CeilingRow, { period: 'day', limitNanos }, ['period']);
  }

  /** The limits that bind a run, or null if it is paused. */
  private async lockAccounts(sql: Sql, runId: string): Promise<Account[] | null> {
    const [ceiling] = await sql<{ limitNanos: Nanos }>(
      'SELECT limit_nanos AS "limitNanos" FROM ceilings FOR UPDATE',
    );
    const [budget] = await sql<Totals & { limitNanos: Nanos | null; paused: boolean }>(
      `SELECT ${TOTALS}, limit_nanos AS "limitNanos", paused FROM budgets WHERE run_id = $1 FOR UPDATE`,
      [runId],
    );
    if (!budget || budget.paused) return null;

    const { limitNanos, spentNanos, reservedNanos } = budget;
    const own: Account[] =
      limitNanos === null ? [] : [{ cause: 'usd', limitNanos, spentNanos, reservedNanos }];
    return ceiling ? [...own, await this.day(sql, ceiling.limitNanos)] : own;
  }

  /** The account of all runs in this UTC day. */
  async day(sql: Sql, limitNanos: Nanos): Promise<Account> {
    const [day] = await sql<Account>(
      `SELECT 'day' AS cause, $1::bigint AS "limitNanos",
         coalesce(sum(nanos) FILTER (WHERE state <> 'reserved'), 0)::bigint AS "spentNanos",
         coalesce(sum(nanos) FILTER (WHERE state = 'reserved'), 0)::bigint AS "reservedNanos"
       FROM ledger WHERE at >= date_trunc('day', now(), 'UTC')`,
      [limitNanos],
    );
    return day as Account;
  }
}

/** The clauses of a WITH that end in `settled`. Its five parameters start at `first`. */
function settling(first: number): string {
  const [id, state, nanos, usage, tokens] = [0, 1, 2, 3, 4].map((n) => `$${first + n}`);
  return `before AS (
      SELECT * FROM ledger WHERE id = ${id} AND state NOT IN ('settled', ${state}) FOR UPDATE
    ), after AS (
      UPDATE ledger SET state = ${state}, nanos = coalesce(${nanos}, ledger.nanos), usage = ${usage}, tokens = ${tokens}
      FROM before WHERE ledger.id = before.id RETURNING ledger.state, ledger.nanos
    ), settled AS (
      UPDATE budgets SET
        reserved_nanos = reserved_nanos - before.nanos * (before.state = 'reserved')::int,
        spent_nanos = spent_nanos + after.nanos - before.nanos * (before.state = 'unconfirmed')::int,
        unconfirmed_nanos = unconfirmed_nanos + after.nanos * (after.state = 'unconfirmed')::int
          - before.nanos * (before.state = 'unconfirmed')::int
      FROM before, after WHERE budgets.run_id = before.run_id
      RETURNING before.model, after.nanos, (SELECT tier FROM steps WHERE id = before.step_id),
        pg_notify('${CHANNELS.spend}', budgets.run_id::text)
    )`;
}

function valuesToSettle(id: string, charge: Charge | null): unknown[] {
  return [
    id,
    charge ? 'settled' : 'unconfirmed',
    charge?.nanos,
    charge && JSON.stringify(charge.usage),
    charge ? promptTokens(charge.usage) + charge.usage.outputTokens : 0,
  ];
}
