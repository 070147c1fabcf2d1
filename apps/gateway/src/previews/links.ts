import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';
import { ProblemError } from '../http/problems';

const HOUR_SECONDS = 3600;
const LIFETIME_HOURS = 8;
const NEW_LINK = 'Get a link from `echelon preview RUN`, or from GET /v1/runs/:id/previews.';

/**
 * Grants access to one preview, for a while. A grant is `SUBJECT.EXPIRY.SIGNATURE`, and its subject
 * is a showcase step, or a run for its slideshow. The key comes from the token, so every gateway can
 * verify a grant, and a new token withdraws them all.
 */
export class PreviewLinks {
  readonly #key: Buffer;

  constructor(token: string) {
    this.#key = createHmac('sha256', token).update('echelon preview links').digest();
  }

  /** It stays the same for an hour, so that a page which shows it is not reloaded at each poll. */
  grant(subject: string, now: number): { grant: string; expiresAt: string } {
    const expiry = (Math.ceil(now / 1000 / HOUR_SECONDS) + LIFETIME_HOURS) * HOUR_SECONDS;
    const claim = `${subject}.${expiry}`;
    return {
      grant: `${claim}.${this.sign(claim)}`,
      expiresAt: new Date(expiry * 1000).toISOString(),
    };
  }

  subjectOf(grant: string, now: number): string {
    const [, subject, expiry, signature = ''] = /^([\w-]+)\.(\d+)\.([\w-]{43})$/.exec(grant) ?? [];
    const expected = Buffer.from(this.sign(`${subject}.${expiry}`));
    if (!subject || !timingSafeEqual(Buffer.from(signature), expected)) {
      throw new ProblemError(403, `This link's signature is missing or wrong. ${NEW_LINK}`);
    }
    if (Number(expiry) * 1000 <= now) {
      throw new ProblemError(403, `This link has expired. ${NEW_LINK}`);
    }
    return subject;
  }

  private sign(claim: string): string {
    return createHmac('sha256', this.#key).update(claim).digest('base64url');
  }
}

/** The address of a preview's folder, without its scheme, as this caller reaches the gateway. */
export function folderOf(request: Request, grant: string): string {
  const { host = '' } = request.headers;
  // It goes into a policy, where a space or a semicolon would add to the rules.
  if (/^[\w.:[\]-]+$/.test(host)) return `${host}/previews/${grant}/`;
  throw new ProblemError(400, 'The Host header is not a host and port. Correct it.');
}
