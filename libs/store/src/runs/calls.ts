import {
  AUDIT_WINDOW,
  type Call,
  type CallPage,
  callsChangedBy,
  type Decided,
  gradeOf,
  type RunSummary,
  type SelfAudit,
  selfAuditOf,
  type Tally,
} from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';

/** The automatic answers and recommendations of all runs. */
@Injectable()
export class Calls {
  constructor(private readonly database: Database) {}

  async audit(sql = this.database.sql): Promise<SelfAudit> {
    return selfAuditOf(await tally(sql, 'answer'), await tally(sql, 'recommendation'));
  }

  /** Newest first. `next` is the `before` of the following page. */
  async list(kind: Call['kind'] | null, before: number | null, limit: number): Promise<CallPage> {
    const rows = await this.database.sql<{ number: number; call: Call; summary: RunSummary }>(
      `SELECT calls.number, call, summary FROM calls JOIN runs ON runs.id = run_id
       WHERE ($1::text IS NULL OR kind = $1) AND ($2::bigint IS NULL OR calls.number < $2)
       ORDER BY calls.number DESC LIMIT $3`,
      [kind, before, limit + 1],
    );
    const page = rows.slice(0, limit);
    return {
      calls: page.map(({ call, summary }) => ({
        ...call,
        runId: summary.id,
        runTitle: summary.title,
      })),
      next: rows.length > limit ? String(page.at(-1)?.number) : null,
    };
  }
}

/** Brings the rows in line with a decision. */
export async function recordCalls(sql: Sql, { run, events }: Decided): Promise<void> {
  for (const call of callsChangedBy(run.calls, events)) {
    await sql(
      `INSERT INTO calls (run_id, id, at, kind, grade, call) VALUES ($1, $2, $3, $4, $5, $6)
       ON CONFLICT (run_id, id) DO UPDATE SET grade = excluded.grade, call = excluded.call`,
      [run.id, call.id, call.at, call.kind, gradeOf(call), JSON.stringify(call)],
    );
  }
}

async function tally(sql: Sql, kind: Call['kind']): Promise<Tally> {
  const rows = await sql<{ grade: string }>(
    `SELECT grade FROM calls WHERE kind = $1 AND grade IS NOT NULL
     AND at > now() - make_interval(days => $2) ORDER BY number DESC LIMIT $3`,
    [kind, AUDIT_WINDOW.days, AUDIT_WINDOW.calls],
  );
  const validated = rows.filter(({ grade }) => grade === 'validated').length;
  return { validated, contradicted: rows.length - validated };
}
