import { Injectable } from '@nestjs/common';
import { Database, type Sql } from './database';

const PIECE_BYTES = 4 * 1024 * 1024;
/** Git can think for minutes before its first byte, and has a time limit of its own. */
const NO_IDLE_LIMIT = 0;

/** Git objects on their way between machines, in bounded pieces. They never change once stored. */
@Injectable()
export class Packs {
  constructor(private readonly database: Database) {}

  async describe(keys: string[]): Promise<Map<string, unknown>> {
    const rows = await this.database.sql<{ key: string; record: unknown }>(
      'SELECT key, record FROM packs WHERE key = ANY($1)',
      [keys],
    );
    return new Map(rows.map(({ key, record }) => [key, record]));
  }

  put(
    key: string,
    record: unknown,
    bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
  ): Promise<void> {
    return this.database.transaction(async (sql) => {
      const isNew = await this.register(sql, key, record);
      let position = 0;
      // Read to the end either way, so that the process that writes them can finish.
      for await (const piece of inPieces(bytes)) {
        if (isNew)
          await sql('INSERT INTO pack_pieces VALUES ($1, $2, $3)', [key, position++, piece]);
      }
    }, NO_IDLE_LIMIT);
  }

  async *read(keys: string[]): AsyncIterable<{ key: string; bytes: Buffer }> {
    const pieces = await this.database.sql<{ key: string; position: number; size: number }>(
      `SELECT key, position, octet_length(bytes) AS size
       FROM unnest($1::text[]) WITH ORDINALITY AS asked (key, place) JOIN pack_pieces USING (key)
       ORDER BY place, position`,
      [keys],
    );
    // Many small changes come in one round trip, and a large base a piece at a time.
    for (let from = 0, to = 0; from < pieces.length; from = to) {
      for (let size = 0; size < PIECE_BYTES && to < pieces.length; to++)
        size += pieces[to]?.size ?? 0;
      const batch = pieces.slice(from, to);
      yield* await this.database.sql<{ key: string; bytes: Buffer }>(
        `SELECT key, bytes
         FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS asked (key, position, place)
         JOIN pack_pieces USING (key, position) ORDER BY place`,
        [batch.map(({ key }) => key), batch.map(({ position }) => position)],
      );
    }
  }

  private async register(sql: Sql, key: string, record: unknown): Promise<boolean> {
    const rows = await sql(
      'INSERT INTO packs (key, record) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING key',
      [key, JSON.stringify(record)],
    );
    return rows.length > 0;
  }
}

async function* inPieces(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncIterable<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < PIECE_BYTES) continue;
    let all = Buffer.concat(held);
    for (; all.length >= PIECE_BYTES; all = all.subarray(PIECE_BYTES))
      yield all.subarray(0, PIECE_BYTES);
    held = [all];
    size = all.length;
  }
  if (size > 0) yield Buffer.concat(held);
}
