import { messageOf, problemSchema } from '@echelon/domain';
import { ProblemError, UnreachableError } from './errors';

const TIMEOUT_MS = 30_000;

export interface Request {
  method?: 'POST' | 'PUT' | 'DELETE';
  /** A Blob goes as it is, and anything else as JSON. */
  body?: object;
  headers?: Record<string, string>;
  timeoutMs?: number;
}

export function withoutSlash(url: string): string {
  return url.replace(/\/+$/, '');
}

/** One request to the gateway at `url`. Throws ProblemError or UnreachableError. */
export async function send<T>(
  url: string,
  path: string,
  { method, body, headers, timeoutMs = TIMEOUT_MS }: Request,
  read: (ok: Response) => Promise<T>,
): Promise<T> {
  try {
    const response = await fetch(url + path, {
      method,
      headers: { ...(body && { 'content-type': 'application/json' }), ...headers },
      // To be able to follow a redirect, fetch would keep the whole body in memory.
      ...(body instanceof Blob
        ? { body, redirect: 'error' }
        : { body: body && JSON.stringify(body) }),
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (response.ok) return await read(response);

    const problem = problemSchema.safeParse(await response.json().catch(() => null));
    throw problem.success
      ? new ProblemError(problem.data)
      : new Error(`something else answered, with status ${response.status}`);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    // Node's fetch says only "fetch failed", and keeps the reason in the cause.
    const reason = messageOf((error as Error).cause ?? '') || messageOf(error);
    throw new UnreachableError(url, reason);
  }
}
