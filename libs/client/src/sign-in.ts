import { send, withoutSlash } from './send';

/** Swaps the code of a sign-in link for the token. */
export function signIn(url: string, code: string): Promise<string> {
  const read = async (ok: Response): Promise<string> =>
    ((await ok.json()) as { token: string }).token;
  return send(withoutSlash(url), '/sign-in', { method: 'POST', body: { code } }, read);
}
