import { createHmac, timingSafeEqual } from 'node:crypto';

export interface Grant {
  grant: string;
  expiresAt: string;
}

/**
 * Signs permissions that expire, as `SUBJECT.EXPIRY.SIGNATURE`. The key comes from the token, so every
 * gateway can verify a grant and a new token withdraws them all. It comes from the purpose too, so a
 * grant for one purpose is worthless for another.
 */
export class Grants {
  readonly #key: Buffer;

  constructor(token: string, purpose: string) {
    this.#key = createHmac('sha256', token).update(purpose).digest();
  }

  issue(subject: string, expirySeconds: number): Grant {
    const claim = `${subject}.${expirySeconds}`;
    return {
      grant: `${claim}.${this.sign(claim)}`,
      expiresAt: new Date(expirySeconds * 1000).toISOString(),
    };
  }

  verify(grant: string, now: number): { subject: string } | 'unsigned' | 'expired' {
    const [, subject, expiry, signature = ''] = /^([\w-]+)\.(\d+)\.([\w-]{43})$/.exec(grant) ?? [];
    const expected = Buffer.from(this.sign(`${subject}.${expiry}`));
    if (!subject || !timingSafeEqual(Buffer.from(signature), expected)) return 'unsigned';
    return Number(expiry) * 1000 <= now ? 'expired' : { subject };
  }

  private sign(claim: string): string {
    return createHmac('sha256', this.#key).update(claim).digest('base64url');
  }
}
