// The provider runs its web search inside a reply, so the loop only declares it and keeps its blocks.
import type {
  ContentBlockParam,
  ToolUnion,
  WebSearchTool20260318,
} from '@anthropic-ai/sdk/resources/messages';
import type { AgentJob } from '../types';

const TYPE = 'web_search_20260318';

export function searchTool({
  maxUses,
  allowedDomains = [],
}: NonNullable<AgentJob<unknown>['webSearch']>): WebSearchTool20260318 {
  return {
    type: TYPE,
    name: 'web_search',
    // By default it would run through code execution, which not every model has.
    allowed_callers: ['direct'],
    max_uses: maxUses,
    ...(allowedDomains.length > 0 && { allowed_domains: allowedDomains }),
  };
}

export function isSearchTool(tool: ToolUnion): tool is WebSearchTool20260318 {
  return tool.type === TYPE;
}

/** A reply without the searches that it asked for and has no result of yet. */
export function withoutOpenSearches(content: ContentBlockParam[]): ContentBlockParam[] {
  const finished = new Set(content.map((block) => 'tool_use_id' in block && block.tool_use_id));
  return content.filter((block) => block.type !== 'server_tool_use' || finished.has(block.id));
}
