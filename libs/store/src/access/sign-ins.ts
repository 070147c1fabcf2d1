import { OPERATOR } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import { announceEnding, type Bearer } from './tokens';

export interface SignIn extends Bearer {
  expiresAt: Date;
}

/** Those of `signed` whose token has not been revoked. */
const WITH_BEARER = `
  SELECT token_id AS "tokenId", expires_at AS "expiresAt",
    coalesce(name, '${OPERATOR}') AS name, coalesce(scope, 'full') AS scope
  FROM signed LEFT JOIN tokens ON id = token_id WHERE revoked_at IS NULL`;

/** Browsers' sign-ins, by the hash of their code and later of their session. */
@Injectable()
export class SignIns {
  constructor(private readonly database: Database) {}

  /** Gives the code's expiry. */
  async addCode(hash: string, tokenId: string | null, seconds: number): Promise<Date> {
    const [added] = await this.database.sql<{ expiresAt: Date }>(
      `WITH cleared AS (DELETE FROM sign_ins WHERE expires_at < now())
       INSERT INTO sign_ins VALUES ($1, 'code', $2, now() + make_interval(secs => $3))
       RETURNING expires_at AS "expiresAt"`,
      [hash, tokenId, seconds],
    );
    return added!.expiresAt;
  }

  /** One statement, so that of any number of callers only one gets the session. */
  async redeem(codeHash: string, sessionHash: string, seconds: number): Promise<SignIn | null> {
    const [signIn] = await this.database.sql<SignIn>(
      `WITH signed AS (
         UPDATE sign_ins SET hash = $2, stage = 'session', expires_at = now() + make_interval(secs => $3)
         WHERE hash = $1 AND stage = 'code' AND expires_at > now() RETURNING *
       ) ${WITH_BEARER}`,
      [codeHash, sessionHash, seconds],
    );
    return signIn ?? null;
  }

  async session(hash: string): Promise<SignIn | null> {
    const [signIn] = await this.database.sql<SignIn>(
      `WITH signed AS (
         SELECT * FROM sign_ins WHERE hash = $1 AND stage = 'session' AND expires_at > now()
       ) ${WITH_BEARER}`,
      [hash],
    );
    return signIn ?? null;
  }

  async end(hash: string): Promise<void> {
    await this.database.sql('DELETE FROM sign_ins WHERE hash = $1', [hash]);
    await announceEnding(this.database);
  }
}
