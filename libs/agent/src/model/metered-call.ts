import type Anthropic from '@anthropic-ai/sdk';
import type { Message as Reply, TextBlockParam } from '@anthropic-ai/sdk/resources/messages';
import { affordableTokens, costOf, type Model, searchAllowance, worstCase } from '@echelon/domain';
import type { Conversation } from '../conversation/conversation';
import type { Fact } from '../conversation/facts';
import type { History, Message } from '../conversation/history';
import { textBlocks } from '../text';
import type { AgentJob, AgentOptions } from '../types';
import type { ModelCallEnd } from './model-call-end';
import { send } from './send';
import { traitsOf } from './traits';

/** Below this, a reply would be spent on thinking before it said anything. */
const USEFUL_TOKENS = 2048;

export interface Asking {
  /** Applied for each call, since recovery can change the history between two of them. */
  messages(history: History): Message[];
  /** The most that `messages` adds to the history. */
  extraTokens: number;
  allowsTools: boolean;
  /** What to store for a usable reply. */
  factOf(reply: Reply, model: string): Fact;
}

export interface ModelCall {
  options: AgentOptions;
  job: Pick<AgentJob<unknown>, 'tier' | 'maxTokens' | 'headers' | 'journal' | 'signal' | 'onDraft'>;
  conversation: Conversation;
  asking: Asking;
  model: Model;
  maxTokens: number;
}

/** Reserves the worst case, calls, and settles. A crash in between leaves the reservation to be charged. */
export async function meteredCall(call: ModelCall): Promise<ModelCallEnd> {
  const { job, conversation, asking, model } = call;
  const promptTokens = conversation.history.size.atMost(model.id) + asking.extraTokens;
  const floorTokens = Math.min(USEFUL_TOKENS, call.maxTokens);
  const searches = asking.allowsTools ? conversation.history.maxSearches : 0;
  const searchNanos = searchAllowance(model.price, promptTokens, searches);
  const worstNanos = worstCase(model.price, promptTokens, call.maxTokens) + searchNanos;
  const floorNanos = worstCase(model.price, promptTokens, floorTokens) + searchNanos;
  const request = requestFor(call);

  job.signal.throwIfAborted();
  const reservation = await job.journal.reserve(
    { model: model.id, worstNanos, floorNanos },
    job.signal,
  );
  if (!reservation) return { type: 'refused' };

  const isLowered = reservation.nanos < worstNanos;
  if (isLowered) {
    const affordable = affordableTokens(model.price, promptTokens, reservation.nanos - searchNanos);
    request.max_tokens = Math.max(floorTokens, affordable);
  }

  const { end, usage } = await send(call.options, request, job);
  // Before it is settled, which would let another call take its place.
  if (end.type === 'unavailable') await job.journal.rateLimited(reservation, end.retryAfterMs);
  await conversation.settle(
    reservation,
    usage && { nanos: costOf(model.price, usage), usage },
    end.type === 'replied' ? asking.factOf(end.message, model.id) : undefined,
  );
  job.signal.throwIfAborted();

  return end.type === 'cut' && isLowered ? { type: 'refused' } : end;
}

function requestFor(call: ModelCall): Anthropic.MessageStreamParams {
  const { history } = call.conversation;
  const { effort } = call.job.tier;
  return {
    model: call.model.id,
    max_tokens: call.maxTokens,
    tools: history.tools,
    ...(history.system.length > 0 && { system: sharedPrefix(history.system) }),
    messages: call.asking.messages(history),
    ...(effort && traitsOf(call.model.id).hasEffort && { output_config: { effort } }),
    // Another `tool_choice` has a cache of its own, which no later request would read.
    ...(call.asking.allowsTools
      ? { cache_control: { type: 'ephemeral' } }
      : { tool_choice: { type: 'none' } }),
  };
}

/** The cache is written only at markers, so siblings need one where their prompts part. */
function sharedPrefix(system: string[]): TextBlockParam[] {
  return textBlocks(...system).map((block, index, blocks) =>
    index === blocks.length - 1 ? { ...block, cache_control: { type: 'ephemeral' } } : block,
  );
}
