import type { SignInCode } from '@echelon/domain';
import { Grants } from '../grants';
import { ProblemError } from '../http/problems';

const LIFETIME_SECONDS = 15 * 60;
const REFUSALS = {
  unsigned: 'This sign-in link is incomplete, or is for another gateway.',
  expired: 'This sign-in link has expired.',
};

/** Stands in for the token in links, which stay in terminals, logs and a browser's history. */
export class SignInCodes {
  readonly #token: string;
  private readonly grants: Grants;

  constructor(token: string) {
    this.#token = token;
    this.grants = new Grants(token, 'echelon sign-in codes');
  }

  issue(now: number): Omit<SignInCode, 'origin'> {
    const { grant, expiresAt } = this.grants.issue('in', Math.floor(now / 1000) + LIFETIME_SECONDS);
    return { code: grant, expiresAt };
  }

  /** Gives the token. */
  redeem(code: string, now: number): string {
    const verdict = this.grants.verify(code, now);
    if (typeof verdict !== 'string') return this.#token;
    throw new ProblemError(403, `${REFUSALS[verdict]} Get a new one from \`echelon dashboard\`.`);
  }
}
