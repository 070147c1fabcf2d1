import type { Bearer, Tokens } from '@echelon/store';
import { ProblemError } from '../http/problems';
import { type Grant, Grants } from './grants';

const HOUR_SECONDS = 3600;
const LIFETIME_HOURS = 8;
const NEW_LINK = 'Get a link from `echelon preview RUN`, or from GET /v1/runs/:id/previews.';
const REFUSALS = {
  unsigned: "This link's signature is missing or wrong.",
  expired: 'This link has expired.',
  revoked: 'The token that made this link has been revoked.',
};

/** Grants access to one preview, for a while. The subject is a showcase step, or a run for its slideshow. */
export class PreviewLinks {
  private readonly grants: Grants;

  constructor(
    token: string,
    private readonly tokens: Tokens,
  ) {
    this.grants = new Grants(token, 'echelon preview links');
  }

  /** It stays the same for an hour, so that a page which shows it is not reloaded at each poll. */
  grant(subject: string, { tokenId }: Bearer, now: number): Grant {
    const expiry = (Math.ceil(now / 1000 / HOUR_SECONDS) + LIFETIME_HOURS) * HOUR_SECONDS;
    return this.grants.issue(tokenId ? `${subject}_${tokenId}` : subject, expiry);
  }

  async subjectOf(grant: string, now: number): Promise<string> {
    const verdict = this.grants.verify(grant, now);
    if (typeof verdict === 'string') throw refusal(verdict);
    const [subject = '', tokenId] = verdict.subject.split('_');
    if (tokenId && !(await this.tokens.isLive(tokenId))) throw refusal('revoked');
    return subject;
  }
}

function refusal(reason: keyof typeof REFUSALS): ProblemError {
  return new ProblemError(403, `${REFUSALS[reason]} ${NEW_LINK}`);
}

export function previewsAt(origin: string): string {
  return `${origin}/previews/`;
}

export function folderOf(origin: string, grant: string): string {
  return `${previewsAt(origin)}${grant}/`;
}
