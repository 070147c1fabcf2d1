import { type Grant, Grants } from '../grants';
import { ProblemError } from '../http/problems';

const HOUR_SECONDS = 3600;
const LIFETIME_HOURS = 8;
const NEW_LINK = 'Get a link from `echelon preview RUN`, or from GET /v1/runs/:id/previews.';
const REFUSALS = {
  unsigned: "This link's signature is missing or wrong.",
  expired: 'This link has expired.',
};

/** Grants access to one preview, for a while. The subject is a showcase step, or a run for its slideshow. */
export class PreviewLinks {
  private readonly grants: Grants;

  constructor(token: string) {
    this.grants = new Grants(token, 'echelon preview links');
  }

  /** It stays the same for an hour, so that a page which shows it is not reloaded at each poll. */
  grant(subject: string, now: number): Grant {
    const expiry = (Math.ceil(now / 1000 / HOUR_SECONDS) + LIFETIME_HOURS) * HOUR_SECONDS;
    return this.grants.issue(subject, expiry);
  }

  subjectOf(grant: string, now: number): string {
    const verdict = this.grants.verify(grant, now);
    if (typeof verdict !== 'string') return verdict.subject;
    throw new ProblemError(403, `${REFUSALS[verdict]} ${NEW_LINK}`);
  }
}

export function previewsAt(origin: string): string {
  return `${origin}/previews/`;
}

export function folderOf(origin: string, grant: string): string {
  return `${previewsAt(origin)}${grant}/`;
}
