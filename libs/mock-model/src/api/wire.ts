// A reply in the API's two formats: one message, or the events of a stream.
import type { PromptUsage } from './cache';
import type { Output, OutputBlock } from './output';
import type { Block } from './params';
import { searchUsageOf } from './web-search';

const DELTA_PIECES = /[^]{1,64}/gu;

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

export interface Envelope {
  id: string;
  model: string;
  usage: PromptUsage;
}

export function toMessage(envelope: Envelope, output: Output): object {
  return {
    ...emptyMessage(envelope, output),
    content: output.blocks.map(({ block }) => block),
    ...stopOf(output),
  };
}

/** From `message_start` to the end of the last block. */
export function contentEvents(envelope: Envelope, output: Output): StreamEvent[] {
  const start = { ...output, blocks: [], tokens: Math.min(1, output.tokens) };
  return [
    { type: 'message_start', message: emptyMessage(envelope, start) },
    { type: 'ping' },
    ...output.blocks.flatMap((said, index) => [
      { type: 'content_block_start', index, content_block: emptied(said.block) },
      ...deltasOf(said).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
  ];
}

export function closingEvents({ usage }: Envelope, output: Output): StreamEvent[] {
  return [
    { type: 'message_delta', delta: stopOf(output), usage: totalsOf(usage, output) },
    { type: 'message_stop' },
  ];
}

function emptyMessage({ id, model, usage }: Envelope, output: Output): object {
  return {
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    container: null,
    diagnostics: null,
    stop_reason: null,
    stop_sequence: null,
    stop_details: null,
    usage: {
      ...totalsOf(usage, output),
      cache_creation: {
        ephemeral_5m_input_tokens: usage.cacheWriteTokens - usage.hourWriteTokens,
        ephemeral_1h_input_tokens: usage.hourWriteTokens,
      },
      service_tier: 'standard',
      inference_geo: null,
      speed: null,
    },
  };
}

function totalsOf(usage: PromptUsage, output: Output): object {
  const { webSearches, resultTokens } = searchUsageOf(output.blocks);
  return {
    input_tokens: usage.inputTokens + resultTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    output_tokens: output.tokens,
    output_tokens_details: null,
    server_tool_use:
      webSearches > 0 ? { web_search_requests: webSearches, web_fetch_requests: 0 } : null,
  };
}

function stopOf({ stopReason }: Output): object {
  const refusal = { type: 'refusal', category: null, explanation: null };
  return {
    stop_reason: stopReason,
    stop_sequence: null,
    stop_details: stopReason === 'refusal' ? refusal : null,
  };
}

function emptied(block: Block): Block {
  if (block.type === 'text') return { ...block, text: '' };
  if (block.type === 'thinking') return { ...block, thinking: '', signature: '' };
  return 'input' in block ? { ...block, input: {} } : block;
}

function deltasOf({ block, payload }: OutputBlock): object[] {
  const pieces = payload.match(DELTA_PIECES) ?? [];
  if (block.type === 'text') return pieces.map((text) => ({ type: 'text_delta', text }));
  if (block.type === 'thinking') {
    return [
      ...pieces.map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: block.signature },
    ];
  }
  return pieces.map((json) => ({ type: 'input_json_delta', partial_json: json }));
}
