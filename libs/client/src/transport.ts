import { type Request, send, withoutSlash } from './send';

/** For requests that wait while the gateway reads or packs a repository. */
export const LONG_TIMEOUT_MS = 30 * 60_000;

/** Signed requests to the routes under /v1. Each part of the client is built on one. */
export class Transport {
  readonly url: string;

  constructor(
    url: string,
    readonly token: string,
  ) {
    this.url = withoutSlash(url);
  }

  json<T>(path: string, request: Request = {}): Promise<T> {
    return this.send(path, request, (ok) => ok.json() as Promise<T>);
  }

  send<T>(path: string, request: Request, read: (ok: Response) => Promise<T>): Promise<T> {
    const headers = { authorization: `Bearer ${this.token}`, ...request.headers };
    return send(this.url, `/v1${path}`, { ...request, headers }, read);
  }
}

export function pathOf(runId: string, ...parts: string[]): string {
  return `/runs/${[runId, ...parts].map(encodeURIComponent).join('/')}`;
}
