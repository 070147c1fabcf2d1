import type { Reply, ReplyBlock } from '../reply';
import type { Chain } from './chain';
import type { ModelRules } from './models';
import type { Block, CreateParams } from './params';
import { type Prompt, tokensIn } from './prompt';
import { thinks } from './rules/settings';
import { resultBlock } from './web-search';

/** A block of a reply, with the text or JSON that its deltas carry. */
export interface OutputBlock {
  block: Block;
  payload: string;
}

export interface Output {
  blocks: OutputBlock[];
  tokens: number;
  stopReason: string;
}

/** Turns a scripted reply into what the model says: signed, measured, and cut where room ends. */
export function produce(
  reply: Reply,
  params: CreateParams,
  rules: ModelRules,
  prompt: Prompt,
): Output {
  const content = withThinking(reply.content ?? [], thinks(params, rules));
  const blocks = content.map((block) => complete(block, prompt.chain));
  const callsTool = content.some((block) => block.type === 'tool_use');
  const output = {
    blocks,
    tokens: reply.outputTokens ?? Math.max(1, tokensIn(sizeOf(blocks))),
    stopReason: reply.stopReason ?? (callsTool ? 'tool_use' : 'end_turn'),
  };

  const room = Math.min(params.max_tokens, rules.contextWindow - prompt.tokens);
  if (output.tokens <= room) return output;
  return {
    ...cut(output, room),
    stopReason: room === params.max_tokens ? 'max_tokens' : 'model_context_window_exceeded',
  };
}

/** What had been said after the first `tokens` tokens. */
export function cut(output: Output, tokens: number): Output {
  let left = tokens === 0 ? 0 : Math.floor((sizeOf(output.blocks) * tokens) / output.tokens);
  const blocks: OutputBlock[] = [];

  for (const { block, payload } of output.blocks) {
    if (left <= 0) break;
    const kept = payload.slice(0, left).replace(/[\ud800-\udbff]$/, '');
    blocks.push({ block: kept === payload ? block : shorten(block, kept), payload: kept });
    left -= payload.length;
  }
  return { ...output, blocks, tokens };
}

function withThinking(content: ReplyBlock[], modelThinks: boolean): ReplyBlock[] {
  const lacksIt = content.length > 0 && !content.some((block) => block.type.endsWith('thinking'));
  return modelThinks && lacksIt ? [{ type: 'thinking' }, ...content] : content;
}

function complete(scripted: ReplyBlock, chain: Chain): OutputBlock {
  const said = (block: Block, payload: string): OutputBlock => {
    chain.add('assistant', block);
    return { block, payload };
  };

  switch (scripted.type) {
    case 'thinking': {
      const { thinking = '' } = scripted;
      const signature = chain.sign(thinking);
      return { block: { type: 'thinking', thinking, signature }, payload: thinking };
    }
    case 'redacted_thinking':
      return { block: { type: 'redacted_thinking', data: chain.sign('') }, payload: '' };
    case 'text':
      return said({ ...scripted, citations: null }, scripted.text);
    case 'web_search_tool_result':
      return said(resultBlock(scripted), '');
    case 'tool_use':
    case 'server_tool_use': {
      // The chain has moved on at every call, so this is unique, and the same if resent.
      const {
        id = `toolu_${chain.hash}`,
        json = JSON.stringify(scripted.input),
        ...call
      } = scripted;
      return said({ ...call, id, caller: { type: 'direct' } }, json);
    }
  }
}

function shorten(block: Block, kept: string): Block {
  if (block.type === 'text') return { ...block, text: kept };
  if (block.type === 'thinking') return { ...block, thinking: kept };
  if (block.type !== 'tool_use' && block.type !== 'server_tool_use') return block;

  // Only the finished fields remain, so the input looks valid but is incomplete.
  let length = 0;
  const finished = Object.entries(block.input).filter(([key, value]) => {
    length += JSON.stringify({ [key]: value }).length - 1;
    return length <= kept.length;
  });
  return { ...block, input: Object.fromEntries(finished) };
}

const sizeOf = (blocks: OutputBlock[]): number =>
  blocks.reduce((size, { payload }) => size + payload.length, 0);
