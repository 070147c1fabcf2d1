import type { Block, CreateParams, ToolDefinition } from '../api/params';

const EXAMPLE = {
  content: [
    { type: 'text', text: 'Optional words before the calls.' },
    { type: 'tool_use', name: 'TOOL_NAME', input: { field: 'value' } },
  ],
};

/** All that the model would see, and how to answer in its place. */
export function renderRequest(name: string, params: CreateParams): string {
  const { format } = params.output_config;
  const sections = [
    `# Request ${name}`,
    `Write the next assistant message of this conversation, in place of ${params.model}. ` +
      'The last section says how.',
    '## System',
    ...orNone(params.system.map(renderBlock)),
    '## Tools',
    ...orNone(params.tools.map(renderTool)),
    '## Messages',
    ...params.messages.flatMap(({ role, content }) => [`### ${role}`, ...content.map(renderBlock)]),
    '## How to reply',
    `Write JSON of this shape to \`${name}.reply.json\`, in the same folder as this file:`,
    fencedJson(EXAMPLE),
    params.tool_choice.type === 'none'
      ? 'Tools are turned off for this turn: reply with a text block only.'
      : 'Use any number of blocks, and leave out ids. Do not carry out a tool call yourself: ' +
        'its result arrives in a later request file.',
    format ? `The text must be JSON that fits this schema:\n\n${fencedJson(format.schema)}` : '',
    `Stay under ${params.max_tokens} tokens. If the file cannot be used, ` +
      `\`${name}.error.txt\` says why, and the request waits for you to correct it.`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function renderTool(tool: ToolDefinition): string {
  const description = 'description' in tool ? tool.description : undefined;
  return [`### ${tool.name}`, description, fencedJson(tool.input_schema ?? tool)]
    .filter(Boolean)
    .join('\n\n');
}

function renderBlock(block: Block): string {
  switch (block.type) {
    case 'text':
      return fenced(block.text);
    case 'thinking':
    case 'redacted_thinking':
      return '';
    case 'tool_use':
    case 'server_tool_use':
      return `Call ${block.id} to \`${block.name}\`:\n\n${fencedJson(block.input)}`;
    case 'tool_result': {
      const outcome = block.is_error || block.status === 'failed' ? 'Error from' : 'Result of';
      const content = orNone(block.content.map(renderBlock));
      return [`${outcome} call ${block.tool_use_id}:`, ...content].join('\n\n');
    }
    default:
      return fencedJson(block);
  }
}

/** The fence is longer than any inside, so the text cannot pass for part of this page. */
function fenced(text: string, language = 'text'): string {
  const runs: string[] = text.match(/`{3,}/g) ?? [];
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

const fencedJson = (value: unknown): string => fenced(JSON.stringify(value, null, 2), 'json');

const orNone = (parts: string[]): string[] => (parts.length > 0 ? parts : ['(none)']);
