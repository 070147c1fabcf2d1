import Anthropic, { type ClientOptions } from '@anthropic-ai/sdk';
import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { Usage } from '@echelon/domain';
import type { AgentJob, AgentOptions } from '../types';
import { watchDrafts } from './drafts';
import { isApiError, endOfError, endOfUnsendable } from './errors';
import { type ModelCallEnd, endOfReply } from './model-call-end';
import { Overheard } from './overheard';

export interface Sent {
  end: ModelCallEnd;
  /** Null if the call may have been billed and its end is unknown. */
  usage: Usage | null;
}

const FIRST_PARTY_URL = 'https://api.anthropic.com';

const NO_USAGE: Usage = {
  inputTokens: 0,
  cacheWriteTokens: 0,
  cacheReadTokens: 0,
  outputTokens: 0,
};

/** Makes one streamed call. It never throws, so that the caller always gets to settle. */
export async function send(
  options: AgentOptions,
  request: Anthropic.MessageStreamParams,
  { headers, signal, onDraft }: Pick<AgentJob<unknown>, 'headers' | 'signal' | 'onDraft'>,
): Promise<Sent> {
  const wire = new Wire();
  const overheard = new Overheard();
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), options.callDeadlineMs);

  try {
    const stream = new IsolatedClient(options, wire).messages.stream(request, {
      headers,
      signal: AbortSignal.any([signal, deadline.signal]),
    });
    if (onDraft) stream.on('streamEvent', watchDrafts(onDraft));
    stream.on('streamEvent', overheard.listen);
    // The SDK rejects a stream that closes before `message_stop`.
    const message = await stream.finalMessage();
    if (message.stop_reason === null) throw new Error('The stream ended without a stop reason');
    return { end: endOfReply(message, overheard.hasBrokenInput), usage: usageOf(message) };
  } catch (error) {
    const usage = wire.state === 'sent' ? usageBefore(error, overheard) : NO_USAGE;
    if (deadline.signal.aborted) {
      const reason = `no complete reply within ${options.callDeadlineMs / 1000} s`;
      return { end: { type: 'down', reason }, usage };
    }
    return wire.state === 'unused'
      ? { end: endOfUnsendable(error, options.apiKey), usage }
      : { end: endOfError(error, request.model, options.apiKey), usage };
  } finally {
    clearTimeout(timer);
  }
}

/** An overloaded API often opens a stream only to end it with an error. That end is known. */
function usageBefore(error: unknown, { opening, hasOutput }: Overheard): Usage | null {
  const isFromApi = isApiError(error) && (error.status !== undefined || error.type !== null);
  if (!isFromApi || hasOutput) return null;
  return opening ? usageOf(opening) : NO_USAGE;
}

export function usageOf({ usage }: Message): Usage {
  const webSearches = usage.server_tool_use?.web_search_requests ?? 0;
  return {
    inputTokens: usage.input_tokens,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    outputTokens: usage.output_tokens,
    ...(webSearches > 0 && { webSearches }),
    ...(usage.inference_geo === 'us' && { isUsOnly: true }),
  };
}

/** Sets every option that the SDK would otherwise take from the environment or a profile. */
export class IsolatedClient extends Anthropic {
  declare private readonly _options: ClientOptions;

  constructor(options: Pick<AgentOptions, 'apiKey' | 'baseUrl' | 'streamIdleMs'>, wire?: Wire) {
    const idleMs = Math.ceil(options.streamIdleMs);
    super({
      apiKey: options.apiKey,
      authToken: null,
      webhookKey: null,
      baseURL: options.baseUrl ?? FIRST_PARTY_URL,
      maxRetries: 0,
      // `timeout` covers the wait for headers, and `streamIdleTimeout` any silence after them.
      timeout: idleMs,
      streamIdleTimeout: idleMs,
      logLevel: 'off',
      openTelemetry: false,
      fetch: wire?.fetch,
    });
    // No option turns ANTHROPIC_CUSTOM_HEADERS off, hence this internal of the pinned SDK.
    this._options.defaultHeaders = undefined;
  }
}

/** Notes whether a request can have reached the API, which the SDK's errors do not always tell. */
class Wire {
  state: 'unused' | 'unconnected' | 'sent' = 'unused';

  readonly fetch: typeof fetch = async (input, init) => {
    this.state = 'sent';
    try {
      return await fetch(input, init);
    } catch (error) {
      if (failedToConnect(error)) this.state = 'unconnected';
      throw error;
    }
  };
}

interface NetworkError {
  code?: string;
  syscall?: string;
  cause?: unknown;
  /** One for each address that was tried. */
  errors?: unknown[];
}

function failedToConnect(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;

  const { code, syscall, cause, errors } = error as NetworkError;
  return (
    syscall === 'connect' ||
    syscall === 'getaddrinfo' ||
    /CONNECT_TIMEOUT|CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/.test(code ?? '') ||
    (errors?.every(failedToConnect) ?? failedToConnect(cause))
  );
}
