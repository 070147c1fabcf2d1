import { APIError } from '@anthropic-ai/sdk';
import { messageOf } from '@echelon/domain';
import { clipMiddle } from '../text';
import { type ModelCallEnd, providerFailed } from './model-call-end';

/** An error event inside a stream has a type but no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};

// The API has no codes for these, only its wording.
const OUT_OF_CREDIT = /^You have reached your specified|credit balance is too low/i;
const TOO_LONG = /prompt is too long/i;
/** Leaving out a reply's blank text, which the API demands, can provoke the last two. */
const UNBOUND = [
  /bound to a different conversation/i,
  /invalid `?(signature|data)`? in `?(redacted_)?thinking/i,
  /thinking`? blocks .*cannot be modified/i,
  /final block .*cannot be `?(redacted_)?thinking/i,
];
const FILTERED = /blocked by content filtering/i;
const NO_WORKSPACE = /anthropic-workspace-id/i;
const BAD_DOMAINS = /allowed_domains/;
const ABOUT_SEARCH = /web.?search/i;
const TURNED_OFF = /disabled|not (been )?(enabled|available|allowed|permitted|support)/i;
const ABOUT_THE_MODEL = /retention|\bmodels?\b|claude-|max_tokens|effort/i;

export function endOfError(error: unknown, model: string, apiKey: string): ModelCallEnd {
  const said = quote(error, apiKey);
  if (!isApiError(error)) return { type: 'down', reason: said };

  const status = error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
  const wording = error.apiMessage ?? '';

  if (status === 401 || lacksWorkspace(error)) return halted(keyRejected(error, apiKey));
  if (
    status === 402 ||
    error.errorCode?.endsWith('spend_limit_reached') ||
    OUT_OF_CREDIT.test(wording)
  ) {
    return halted(
      `The Anthropic account has hit a billing or spend limit: ${said}. ` +
        'Add credit or raise the limit in the Anthropic Console.',
    );
  }
  if (status === 429) {
    const reason = `${model} is rate limited: ${said}. All workers now call it less often.`;
    return { type: 'unavailable', reason, retryAfterMs: retryAfterMs(error.headers) };
  }
  if (status >= 500 || status === 408 || status === 409) return { type: 'down', reason: said };
  if (
    status === 413 ||
    error.errorCode === 'request_json_values_limit_exceeded' ||
    TOO_LONG.test(wording)
  ) {
    return { type: 'overflowed' };
  }
  if (UNBOUND.some((pattern) => pattern.test(wording))) return { type: 'unbound' };
  if (FILTERED.test(wording)) return { type: 'declined', reason: `was stopped (${said})` };
  if (BAD_DOMAINS.test(wording)) {
    return halted(
      `The API rejected the domains allowed for web search: ${said}. List bare domains, such as ` +
        'example.com, that your organisation allows.',
    );
  }
  if (ABOUT_SEARCH.test(wording) && TURNED_OFF.test(wording)) {
    return { type: 'unsearchable', reason: said };
  }

  // A 400 with a code is about a setting of the account. Other statuses are not about the request.
  if (status !== 400 || error.errorCode !== null || ABOUT_THE_MODEL.test(wording)) {
    return { type: 'unusable', reason: said };
  }
  return providerFailed(
    `The API rejected a request to ${model}: ${said}. Please report this as a bug in Echelon.`,
  );
}

/** A key that can act in several workspaces gets a 400 for each request that names none. */
export function lacksWorkspace(error: APIError): boolean {
  return NO_WORKSPACE.test(error.apiMessage ?? '');
}

export function keyRejected(error: APIError, apiKey: string): string {
  const wanted = lacksWorkspace(error) ? 'a key that is made for one workspace' : 'a valid key';
  return `The API rejected the key: ${quote(error, apiKey)}. Set ANTHROPIC_API_KEY to ${wanted}.`;
}

export function endOfUnsendable(error: unknown, apiKey: string): ModelCallEnd {
  return halted(
    `No request could be made: ${quote(error, apiKey)}. ` +
      'Check ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL for stray characters.',
  );
}

export function isApiError(error: unknown): error is APIError {
  return error instanceof APIError;
}

const halted = (reason: string): ModelCallEnd => ({ type: 'halted', reason });

/** A proxy's error page can be long, and can echo the request's headers. */
export function quote(error: unknown, apiKey: string): string {
  const message = messageOf(error);
  const key = apiKey.trim();
  const masked = key ? message.replaceAll(key, '[key]') : message;
  return clipMiddle(masked, 600)
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
}

function retryAfterMs(headers: Headers | undefined): number | null {
  const value = headers?.get('retry-after');
  if (!value) return null;

  const ms = Number.isFinite(Number(value)) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? null : Math.max(0, Math.ceil(ms));
}
