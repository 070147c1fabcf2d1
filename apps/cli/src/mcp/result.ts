import type { CallToolResult } from '@modelcontextprotocol/server';

/** As text too, for clients that do not read structured results. */
export function resultOf(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}
