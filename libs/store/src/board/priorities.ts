import type { Priority } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';

/** The ranked list that people keep. */
@Injectable()
export class Priorities {
  constructor(private readonly database: Database) {}

  /** Highest first. */
  async list(): Promise<Priority[]> {
    const rows = await this.database.sql<{ priority: Priority }>(
      'SELECT priority FROM priorities ORDER BY rank',
    );
    return rows.map(({ priority }) => priority);
  }

  replace(priorities: Priority[]): Promise<void> {
    return this.database.transaction(async (sql) => {
      // Two lists sent at once would otherwise be mixed. Readers go on.
      await sql('LOCK TABLE priorities IN EXCLUSIVE MODE');
      await sql('DELETE FROM priorities');
      await sql(
        `INSERT INTO priorities (id, priority, rank)
         SELECT id, priority, place - 1
         FROM unnest($1::text[], $2::json[]) WITH ORDINALITY AS list (id, priority, place)`,
        [priorities.map(({ id }) => id), priorities.map((priority) => JSON.stringify(priority))],
      );
    });
  }
}
