import { createHash, timingSafeEqual } from 'node:crypto';

export const TOKEN_HELP =
  'The token is missing or wrong. It is ECHELON_TOKEN, or else the file "token" in the data folder.';

/** The one secret that opens the API and its sockets. */
export class Token {
  private readonly digest: Buffer;

  constructor(secret: string) {
    this.digest = digestOf(secret);
  }

  matches(offered: unknown): boolean {
    return typeof offered === 'string' && timingSafeEqual(digestOf(offered), this.digest);
  }
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();
