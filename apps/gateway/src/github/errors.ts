import { clip, messageOf } from '@echelon/domain';

const MAX_SAID_CHARS = 500;
/** What GitHub asks for when a secondary limit names no time. */
const DEFAULT_LIMIT_WAIT_MS = 60_000;

/** Its message names the cause and the fix. */
export class GitHubError extends Error {
  override readonly name = 'GitHubError';

  constructor(
    message: string,
    /** Null if GitHub gave no answer, or was not asked. */
    readonly status: number | null = null,
    /** Set if time may mend it. */
    readonly passing: { retryAfterMs: number | null } | null = null,
  ) {
    super(message);
  }
}

interface Answer {
  status: number;
  headers: Record<string, string | undefined>;
  data?: {
    message?: string;
    errors?: ({ message?: string; field?: string; code?: string } | string)[];
  };
}

/** Octokit's own error holds the request, so it goes no further than this. */
export function explain(error: unknown, apiUrl: string, token: string | null): GitHubError {
  const quote = (text: string): string =>
    clip(token ? text.replaceAll(token, '[hidden]') : text, MAX_SAID_CHARS).replace(/\.$/, '');
  const { response, cause } = error as { response?: Answer; cause?: unknown };
  if (cause instanceof GitHubError) return cause;
  if (!response) {
    const fix = 'Check the network, and github.apiUrl in the config.';
    const message = `Cannot reach ${apiUrl}: ${quote(messageOf(error))}. ${fix}`;
    return new GitHubError(message, null, { retryAfterMs: null });
  }

  const { status, headers, data } = response;
  const details = (Array.isArray(data?.errors) ? data.errors : []).map((each) =>
    typeof each === 'string' ? each : (each.message ?? `${each.field} is ${each.code}`),
  );
  const said = quote([data?.message ?? 'no reason given', ...details].join(': '));
  const retryAfterMs = limitWaitMs(status, headers, said);
  if (retryAfterMs !== null) {
    const until = new Date(Date.now() + retryAfterMs).toISOString().slice(11, 19);
    const fix = token ? '' : ' With a token, the limit is higher.';
    return new GitHubError(`GitHub's rate limit holds until ${until} UTC.${fix}`, status, {
      retryAfterMs,
    });
  }

  const fix = FIXES[status] ?? '';
  const passing = status >= 500 ? { retryAfterMs: null } : null;
  return new GitHubError(`GitHub answered ${status}: ${said}.${fix}`, status, passing);
}

const FIXES: Record<number, string> = {
  401: ' Give the gateway a GitHub token that is valid and has not expired.',
  403: " The gateway's GitHub token must be able to read issues, and to write contents and pull requests.",
};

/** Null if the answer is not about a rate limit. */
function limitWaitMs(status: number, headers: Answer['headers'], said: string): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return retryAfter * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) {
    return Math.max(0, reset * 1000 - Date.now());
  }
  return status === 429 || /rate limit/i.test(said) ? DEFAULT_LIMIT_WAIT_MS : null;
}

/** For `catch`. GitHub says 404 of what a token may not see, too. */
export function nullIfMissing(error: unknown): null {
  if (error instanceof GitHubError && error.status === 404) return null;
  throw error;
}
