import { idRange, type RunSummary } from '@echelon/domain';
import type { Sql } from '../database/database';

type RunName = Pick<RunSummary, 'id' | 'status'>;

/** The prefix is asked for as a range, which the primary key serves whatever the number of runs. */
export async function runsStartingWith(
  sql: Sql,
  prefix: string,
  limit: number,
): Promise<RunName[]> {
  const range = idRange(prefix);
  if (!range) return [];
  return sql('SELECT id, status FROM runs WHERE id BETWEEN $1 AND $2 ORDER BY id LIMIT $3', [
    ...range,
    limit,
  ]);
}
