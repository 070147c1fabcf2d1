import type { Session } from '@echelon/domain';
import { send, withoutSlash } from './send';

/** Swaps the code of a sign-in link for a session. A code works once. */
export function signIn(url: string, code: string): Promise<Session> {
  const read = (ok: Response): Promise<Session> => ok.json() as Promise<Session>;
  return send(withoutSlash(url), '/sign-in', { method: 'POST', body: { code } }, read);
}
