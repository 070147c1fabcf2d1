import { createHmac } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { type FailedAttempt, slackMessageOf, type WebhookMessage } from '@echelon/domain';
import { type Endpoint, webhookVariable } from '@echelon/settings';

/** One attempt, signed as Standard Webhooks lays down. Null if the endpoint took the message. */
export async function post(
  endpoint: Endpoint,
  id: string,
  message: WebhookMessage,
): Promise<FailedAttempt | null> {
  const body = JSON.stringify(endpoint.format === 'slack' ? slackMessageOf(message) : message);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = endpoint.keys.map(
    (key) =>
      `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  );
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Echelon',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    ...(signatures.length > 0 && { 'webhook-signature': signatures.join(' ') }),
  };
  const signal = AbortSignal.timeout(Math.ceil(endpoint.timeoutSeconds * 1000));
  const variable = webhookVariable(endpoint.name, 'URL');

  let response: Response;
  try {
    const request = { method: 'POST', headers, body, signal };
    response = await fetch(endpoint.url, { ...request, redirect: 'manual' });
  } catch (error) {
    const cause = signal.aborted
      ? `did not answer within ${endpoint.timeoutSeconds} s`
      : `could not be reached${codeOf(error)}`;
    const fix = `Check that it is up, and that ${variable} is right.`;
    return { status: null, retryAfter: null, error: `The endpoint ${cause}. ${fix}` };
  }
  // The body is never read: it has no bound, and may quote the address.
  await response.body?.cancel().catch(() => undefined);
  if (response.ok) return null;

  const { status } = response;
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  const error = `The endpoint answered ${answer}. ${fixFor(status, variable)}`;
  return { status, retryAfter: response.headers.get('retry-after'), error };
}

/** Only the code is safe to show, since the messages quote the address. */
function codeOf(error: unknown): string {
  const code = (error as { cause?: { code?: unknown } }).cause?.code;
  return typeof code === 'string' ? ` (${code})` : '';
}

function fixFor(status: number, variable: string): string {
  if (status < 400) return `Redirects are not followed: put the final address in ${variable}.`;
  if (status === 429) return 'It asks for fewer messages: send it fewer events.';
  if (status >= 500) return 'Its own log should have the cause.';
  return `Check ${variable}, the format, and that both sides have the same secret.`;
}
