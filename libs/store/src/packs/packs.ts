import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '../database/database';

const PIECE_BYTES = 4 * 1024 * 1024;
/** Git can think for minutes before its first byte, and has a time limit of its own. */
const NO_IDLE_LIMIT = 0;

/** Git objects on their way between machines, in bounded pieces. They never change once stored. */
@Injectable()
export class Packs {
  constructor(private readonly database: Database) {}

  /** A base that it finds is safe from pruning for a while, so that a new run can start from it. */
  async describe(keys: string[]): Promise<Map<string, unknown>> {
    const rows = await this.database.sql<{ key: string; record: unknown; isAgeing: boolean }>(
      `SELECT key, record, key ^@ 'base/' AND used_at < now() - interval '1 hour' AS "isAgeing"
       FROM packs WHERE key = ANY($1)`,
      [keys],
    );
    const found = new Map<string, unknown>();
    for (const { key, record, isAgeing } of rows) {
      if (!isAgeing || (await this.renew(key))) found.set(key, record);
    }
    return found;
  }

  async put(
    key: string,
    record: unknown,
    bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
  ): Promise<void> {
    const pieces = inPieces(bytes);
    const first = (await pieces.next()).value ?? null;
    // Nearly every change is one short piece, which needs no transaction.
    if (!first || first.length < PIECE_BYTES)
      return void (await this.register(this.database.sql, key, record, first));
    await this.database
      .transaction(async (sql) => {
        const isNew = await this.register(sql, key, record, first);
        let position = 1;
        // Read to the end either way, so that the process that writes them can finish.
        for await (const piece of pieces) {
          if (isNew)
            await sql('INSERT INTO pack_pieces VALUES ($1, $2, $3)', [key, position++, piece]);
        }
      }, NO_IDLE_LIMIT)
      .finally(() => pieces.return());
  }

  /** Many small changes come in one round trip, and a large base a piece at a time. */
  async *read(keys: string[]): AsyncIterable<{ key: string; bytes: Buffer }> {
    for (let sent = 0, isLast = false; !isLast;) {
      const rows = await this.database.sql<{ key: string; bytes: Buffer; left: number }>(
        `SELECT key, bytes, "left" FROM (
           SELECT key, bytes, place, position, sum(octet_length(bytes)) OVER onward AS through,
             count(*) OVER () - row_number() OVER onward AS "left"
           FROM (
             SELECT * FROM unnest($1::text[]) WITH ORDINALITY AS asked (key, place) JOIN pack_pieces USING (key)
             ORDER BY place, position OFFSET $2
           ) AS unsent WINDOW onward AS (ORDER BY place, position)
         ) AS sized WHERE through - octet_length(bytes) < ${PIECE_BYTES} ORDER BY place, position`,
        [keys, sent],
      );
      yield* rows.map(({ key, bytes }) => ({ key, bytes }));
      sent += rows.length;
      isLast = !rows.at(-1)?.left;
    }
  }

  /** False if it was there already. It then counts as stored just now. */
  private async register(
    sql: Sql,
    key: string,
    record: unknown,
    first: Buffer | null,
  ): Promise<boolean> {
    // `xmax` is zero only in a row that was inserted.
    const [row] = await sql<{ isNew: boolean }>(
      `WITH pack AS (
         INSERT INTO packs (key, record) VALUES ($1, $2)
         ON CONFLICT (key) DO UPDATE SET used_at = now() RETURNING xmax = 0 AS "isNew"
       ), piece AS (
         INSERT INTO pack_pieces SELECT $1, 0, $3 FROM pack WHERE "isNew" AND $3::bytea IS NOT NULL
       ) TABLE pack`,
      [key, JSON.stringify(record), first],
    );
    return row?.isNew ?? false;
  }

  /** False if a pruner got there first. */
  private async renew(key: string): Promise<boolean> {
    const renewal = 'UPDATE packs SET used_at = now() WHERE key = $1 RETURNING key';
    return (await this.database.sql(renewal, [key])).length > 0;
  }
}

async function* inPieces(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): AsyncGenerator<Buffer, void> {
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
