// Answers `echelon doctor --live`, which needs no script: the least that the request's schema allows.
import { reject } from '../api/errors';
import type { CreateParams } from '../api/params';
import type { Reply } from '../reply';

interface Schema {
  type?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  minimum?: number;
  pattern?: string;
}

export function trialReply({ tools, messages }: CreateParams): Reply {
  const name = messages.length === 1 && tools.length > 1 ? 'glob' : 'submit';
  const tool = tools.find((each) => each.name === name);
  if (!tool || !('input_schema' in tool)) return reject(`The request lacks the tool "${name}".`);
  const input = leastOf(tool.input_schema as Schema) as Record<string, unknown>;
  return { content: [{ type: 'tool_use', name, input }] };
}

function leastOf(schema: Schema): unknown {
  const { type, properties = {}, required = [], items = {}, minItems = 0, pattern = '' } = schema;
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf?.[0]) return leastOf(schema.anyOf[0]);
  switch (type) {
    case 'object': {
      // An app's preview needs its output or its server, which a JSON schema does not show.
      const keys = 'output' in properties ? [...required, 'output'] : required;
      return Object.fromEntries(keys.map((key) => [key, leastOf(properties[key] ?? {})]));
    }
    case 'array':
      return Array.from({ length: minItems }, () => leastOf(items));
    case 'integer':
    case 'number':
      return Math.max(1, schema.minimum ?? 1);
    case 'boolean':
      return true;
    default:
      return ['a', '/'].find((text) => new RegExp(pattern).test(text));
  }
}
