import { reject } from '../errors';
import type { Block, PromptParams } from '../params';
import { checkStrictSchemas } from './strict-schemas';

const MAX_STRICT_TOOLS = 20;

export function checkTools(params: PromptParams): void {
  const names = new Set<string>();
  const strictSchemas = new Map<string, unknown>();

  for (const [index, tool] of params.tools.entries()) {
    if (names.has(tool.name)) reject(`tools: Tool names must be unique, but "${tool.name}" is not`);
    names.add(tool.name);
    if ('allowed_domains' in tool && tool.allowed_domains && tool.blocked_domains) {
      reject(`tools.${index}: allowed_domains and blocked_domains cannot both be set`);
    }
    if (tool.strict && tool.input_schema) {
      strictSchemas.set(`tools.${index}.input_schema`, tool.input_schema);
    }
  }
  if (strictSchemas.size > MAX_STRICT_TOOLS) {
    reject(`tools: at most ${MAX_STRICT_TOOLS} strict tools are allowed`);
  }
  if (params.tool_choice.type === 'tool' && !names.has(params.tool_choice.name)) {
    reject(`tool_choice: there is no tool named "${params.tool_choice.name}"`);
  }

  const { format } = params.output_config;
  if (format) {
    if (params.messages.some((message) => message.content.some(enablesCitations))) {
      reject('output_config.format: cannot be combined with citations');
    }
    strictSchemas.set('output_config.format.schema', format.schema);
  }
  checkStrictSchemas(strictSchemas);
}

function enablesCitations(block: Block): boolean {
  if (block.type === 'tool_result') return block.content.some(enablesCitations);
  return (
    (block.type === 'document' || block.type === 'search_result') && !!block.citations?.enabled
  );
}
