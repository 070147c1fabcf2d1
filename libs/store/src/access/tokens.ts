import { randomUUID } from 'node:crypto';
import type { Identity, TokenView } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { CHANNELS } from '../database/notifications';

/** The token that a request acts under. The operator's has no row, and so no id. */
export interface Bearer extends Identity {
  tokenId: string | null;
}

const VIEW = `name, scope, to_json(created_at) AS "createdAt", created_by AS "createdBy",
  to_json(revoked_at) AS "revokedAt", revoked_by AS "revokedBy"`;

/** Named tokens, of which only hashes come here. */
@Injectable()
export class Tokens {
  constructor(private readonly database: Database) {}

  /** Null if a live token has the name. */
  async add({ name, scope }: Identity, hash: string, actor: string): Promise<TokenView | null> {
    const [added] = await this.database.sql<TokenView>(
      `INSERT INTO tokens (id, name, scope, hash, created_by) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT DO NOTHING RETURNING ${VIEW}`,
      [randomUUID(), name, scope, hash, actor],
    );
    return added ?? null;
  }

  /** Oldest first, with the revoked ones. */
  list(): Promise<TokenView[]> {
    return this.database.sql(`SELECT ${VIEW} FROM tokens ORDER BY created_at`);
  }

  /** Null if no live token has the name. */
  async revoke(name: string, actor: string): Promise<TokenView | null> {
    const [revoked] = await this.database.sql<TokenView>(
      `UPDATE tokens SET revoked_at = now(), revoked_by = $2 WHERE name = $1 AND revoked_at IS NULL
       RETURNING ${VIEW}`,
      [name, actor],
    );
    await announceEnding(this.database);
    return revoked ?? null;
  }

  async withHash(hash: string): Promise<Bearer | null> {
    const [bearer] = await this.database.sql<Bearer>(
      'SELECT id AS "tokenId", name, scope FROM tokens WHERE hash = $1 AND revoked_at IS NULL',
      [hash],
    );
    return bearer ?? null;
  }

  async isLive(tokenId: string): Promise<boolean> {
    const asked = 'SELECT FROM tokens WHERE id = $1 AND revoked_at IS NULL';
    return (await this.database.sql(asked, [tokenId])).length > 0;
  }
}

/** Has every gateway check its sockets at once. */
export async function announceEnding(database: Database): Promise<void> {
  await database.sql(`NOTIFY ${CHANNELS.access}`);
}
