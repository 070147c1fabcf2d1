// The results of the web search tool, which come inside a reply, and what they add to its bill.
import type { ReplyBlock } from '../reply';
import type { Block } from './params';
import { tokensIn } from './prompt';

export interface SearchUsage {
  webSearches: number;
  /** Results are billed as input. */
  resultTokens: number;
}

type ScriptedResult = Extract<ReplyBlock, { type: 'web_search_tool_result' }>;

export function resultBlock({ type, tool_use_id, pages = [], errorCode }: ScriptedResult): Block {
  const results = pages.map(({ url, title = url, text = title }) => ({
    type: 'web_search_result',
    url,
    title,
    encrypted_content: Buffer.from(text).toString('base64'),
    page_age: null,
  }));
  const error = errorCode && { type: 'web_search_tool_result_error', error_code: errorCode };
  return { type, tool_use_id, caller: { type: 'direct' }, content: error || results };
}

/** A search that ends in an error is free. */
export function searchUsageOf(blocks: { block: Block }[]): SearchUsage {
  const results = blocks.flatMap(({ block }) =>
    block.type === 'web_search_tool_result' && Array.isArray(block.content)
      ? [JSON.stringify(block.content)]
      : [],
  );
  return { webSearches: results.length, resultTokens: tokensIn(results.join('').length) };
}
