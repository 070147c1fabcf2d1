// What the API's model routes, which cost nothing, say of a key. Only a clear answer counts against
// it: a proxy may lack these routes, and an outage passes.
import type Anthropic from '@anthropic-ai/sdk';
import type { AgentOptions } from '../types';
import { isApiError, keyRejected, lacksWorkspace, quote } from './errors';
import { IsolatedClient } from './send';

export type Access =
  | { type: 'rejected'; reason: string }
  /** `unusable` are the models that the API has said that this key cannot call. */
  | { type: 'accepted'; unusable: string[] }
  /** `outage` is set if the API gave no answer at all, or said that it is down. */
  | { type: 'unknown'; outage?: string };

const PAGE = 1000;
const ANSWER_MS = 4000;

export async function askAccess(
  { apiKey, baseUrl }: Pick<AgentOptions, 'apiKey' | 'baseUrl'>,
  models: string[],
  stop?: AbortSignal,
  limitMs = ANSWER_MS,
): Promise<Access> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), limitMs);
  const signal = AbortSignal.any([deadline.signal, ...(stop ? [stop] : [])]);
  try {
    const client = new IsolatedClient({ apiKey, baseUrl, streamIdleMs: limitMs });
    return await lookUp(client, models, signal);
  } catch (error) {
    // The type shows that the API itself has spoken, and not a proxy that guards unknown routes.
    if (isApiError(error) && (error.type === 'authentication_error' || lacksWorkspace(error))) {
      return { type: 'rejected', reason: keyRejected(error, apiKey) };
    }
    if (deadline.signal.aborted) {
      return { type: 'unknown', outage: `no answer within ${limitMs / 1000} s` };
    }
    const isOutage = !isApiError(error) || error.status === undefined || error.status > 501;
    return { type: 'unknown', ...(isOutage && { outage: quote(error, apiKey) }) };
  } finally {
    clearTimeout(timer);
  }
}

async function lookUp(client: Anthropic, models: string[], signal: AbortSignal): Promise<Access> {
  const { data } = await client.models.list({ limit: PAGE }, { signal });
  const [known] = data;
  if (!known) return { type: 'unknown' };

  const isUnusable = (id: string): Promise<boolean> =>
    client.models.retrieve(id, {}, { signal }).then(
      ({ lifecycle }) => lifecycle === 'retired',
      (error: unknown) => isApiError(error) && (error.status === 403 || error.status === 404),
    );
  // The list leaves out aliases, so each model that it lacks is asked for by name.
  const unlisted = models.filter((id) => !data.some((model) => model.id === id));
  const verdicts = await Promise.all(unlisted.map(isUnusable));
  const unusable = unlisted.filter((_, index) => verdicts[index]);
  // If a listed model is not found either, it is the route that is missing.
  if (unusable.length > 0 && (await isUnusable(known.id))) return { type: 'unknown' };
  return { type: 'accepted', unusable };
}
