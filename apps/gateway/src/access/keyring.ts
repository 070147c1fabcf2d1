// Three kinds of secret open the API: the operator's token, a named token, and a browser's session.
// The last two are long and random, so a quick hash of each is safe to store and to look up.
import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { type Identity, type NewToken, OPERATOR, type Session } from '@echelon/domain';
import type { Bearer, SignIns, Tokens } from '@echelon/store';

export const TOKEN_HELP =
  'The token is missing or wrong, or it was revoked or has expired. Use ECHELON_TOKEN, the file ' +
  '"token" in the data folder, or one from `echelon token create`.';

const PREFIXES = { token: 'echelon_token_', session: 'echelon_session_', code: 'code_' };
const CODE_SECONDS = 15 * 60;
const SESSION_SECONDS = 7 * 24 * 3600;

export interface Caller extends Bearer {
  /** Null unless it is a browser's session. */
  sessionHash: string | null;
}

export class Keyring {
  readonly #operatorDigest: Buffer;

  constructor(
    operatorToken: string,
    private readonly tokens: Tokens,
    private readonly signIns: SignIns,
  ) {
    this.#operatorDigest = digestOf(operatorToken);
  }

  /** Nothing is cached, so a token is worthless on every gateway from the moment it is revoked. */
  async identify(secret: unknown): Promise<Caller | null> {
    if (typeof secret !== 'string') return null;
    const digest = digestOf(secret);
    if (timingSafeEqual(digest, this.#operatorDigest)) {
      return { name: OPERATOR, scope: 'full', tokenId: null, sessionHash: null };
    }
    if (secret.startsWith(PREFIXES.token)) {
      const bearer = await this.tokens.withHash(digest.toString('hex'));
      return bearer && { ...bearer, sessionHash: null };
    }
    if (!secret.startsWith(PREFIXES.session)) return null;
    const sessionHash = this.signInHash(secret);
    const bearer = await this.signIns.session(sessionHash);
    return bearer && { ...bearer, sessionHash };
  }

  /** Null if a live token has the name. */
  async createToken(identity: Identity, actor: string): Promise<NewToken | null> {
    const token = newSecret('token');
    const added = await this.tokens.add(identity, digestOf(token).toString('hex'), actor);
    return added && { ...added, token };
  }

  /** A code stands in for the token in links, which stay in terminals and a browser's history. */
  async issueCode({ tokenId }: Bearer): Promise<{ code: string; expiresAt: string }> {
    const code = newSecret('code');
    const expiresAt = await this.signIns.addCode(this.signInHash(code), tokenId, CODE_SECONDS);
    return { code, expiresAt: expiresAt.toISOString() };
  }

  async redeem(code: string): Promise<Session | null> {
    const token = newSecret('session');
    const signIn = await this.signIns.redeem(
      this.signInHash(code),
      this.signInHash(token),
      SESSION_SECONDS,
    );
    if (!signIn) return null;
    const { name, scope, expiresAt } = signIn;
    return { token, name, scope, expiresAt: expiresAt.toISOString() };
  }

  /** Keyed, so that a new operator's token ends the sign-ins made before it. */
  private signInHash(secret: string): string {
    return createHmac('sha256', this.#operatorDigest).update(secret).digest('hex');
  }
}

function newSecret(kind: keyof typeof PREFIXES): string {
  return PREFIXES[kind] + randomBytes(32).toString('base64url');
}

function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
