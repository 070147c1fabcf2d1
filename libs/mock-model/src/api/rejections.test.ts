import type Anthropic from '@anthropic-ai/sdk';
import { expect, it } from '@jest/globals';
import { connect, HELLO, say, toolNamed } from '../test/harness';

const user = (...content: object[]) => ({ role: 'user', content });
const assistant = (...content: object[]) => ({ role: 'assistant', content });
const system = (...content: object[]) => ({ role: 'system', content });
const history = (...messages: object[]) => ({ messages });
const text = (value = 'Hi', more = {}) => ({ type: 'text', text: value, ...more });
const call = (id: string) => ({ type: 'tool_use', id, name: 'read', input: {} });
const result = (id: string, more = {}) => ({ type: 'tool_result', tool_use_id: id, ...more });
const marker = (ttl = '5m') => ({ cache_control: { type: 'ephemeral', ttl } });
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

const HI = user(text());
const afterCall = (...content: object[]) => history(HI, assistant(call('a')), user(...content));
const DOCUMENT = {
  type: 'document',
  source: { type: 'text', media_type: 'text/plain', data: 'x' },
};
const SEARCH = { type: 'web_search_20260318', name: 'web_search' };
const SEARCHING = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} };
const HAIKU = 'claude-haiku-5-5';
const OLD_HAIKU = 'claude-haiku-4-5';

const object = (properties: object, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const strictTool = (schema: object, name = 't') => ({ name, strict: true, input_schema: schema });
const strict = (property: object) => ({ tools: [strictTool(object({ property }))] });
const strictTools = (count: number, schema: object) => ({
  tools: times(count, (index) => strictTool(schema, `t${index}`)),
});
const format = (schema: object) => ({ output_config: { format: { type: 'json_schema', schema } } });
const STRING = { type: 'string' };
const NULLABLE = { type: ['string', 'null'] };
const FIVE_OPTIONAL = object({ a: STRING, b: STRING, c: STRING, d: STRING, e: STRING }, []);

async function send(change: object, options?: Anthropic.RequestOptions) {
  const { client } = await connect({ reply: () => say('Hi') });
  const request = client.messages.create({ ...HELLO, ...change }, options);
  return request.then(
    () => ({ status: 200 }),
    (error: unknown) => error,
  );
}

// prettier-ignore
const REJECTED: [rule: string, change: object, message: string][] = [
  ['temperature', { temperature: 1 }, 'temperature: Extra inputs'],
  ['top_p', { top_p: 1 }, 'top_p: Extra inputs'],
  ['top_k', { top_k: 1 }, 'top_k: Extra inputs'],
  ['an unknown field in a block', history(user(text('Hi', { note: 1 }))), 'content.0.note: Extra'],
  ['a beta field without its header', { context_management: {} }, 'context_management'],
  ['no messages', history(), 'at least one message'],
  ['over 100,000 messages', { messages: times(100_001, () => HI) }, 'at most 100000'],
  ['empty content', history(user()), 'non-empty content'],
  ['an empty text block', history(user(text(''))), 'non-whitespace'],
  ['a blank system prompt', { system: ' \n' }, 'system.0.text'],
  ['half a surrogate pair', history(user(text('😀'.slice(0, 1)))), 'surrogate'],
  ['a document from the assistant', history(HI, assistant(DOCUMENT), HI), 'messages.1.content.0'],
  ['citations in user text', history(user(text('Hi', { citations: [{}] }))), 'citations'],
  ['a prompt over the window', history(user(text('x'.repeat(2_500_000)))), 'prompt is too long'],
  ['max_tokens over the limit', { max_tokens: 128_001 }, '128001 > 128000'],
  ['max_tokens over a lower limit', { model: OLD_HAIKU, max_tokens: 64_001 }, '64001 > 64000'],
  ['streaming max_tokens 0', { max_tokens: 0, stream: true }, 'max_tokens: 0'],
  ['a format with max_tokens 0', { max_tokens: 0, ...format(object({})) }, 'max_tokens: 0'],

  ['a thinking budget', { thinking: { type: 'enabled', budget_tokens: 2000 } }, '"enabled"'],
  ['thinking turned off', { thinking: { type: 'disabled' } }, '"disabled"'],
  ['thinking between tools', { thinking: { type: 'between_tools' } }, '"between_tools"'],
  ['no thinking at max effort', { model: HAIKU, thinking: { type: 'disabled' }, output_config: { effort: 'max' } }, 'at effort'],
  ['adaptive thinking on Haiku 4.5', { model: OLD_HAIKU, thinking: { type: 'adaptive' } }, '"adaptive"'],
  ['effort on Haiku 4.5', { model: OLD_HAIKU, output_config: { effort: 'low' } }, 'effort'],
  ['an unknown effort', { output_config: { effort: 'huge' } }, 'effort'],
  ['tool_choice any', { tools: [toolNamed('a')], tool_choice: { type: 'any' } }, 'type "any"'],
  ['tool_choice tool', { tools: [toolNamed('a')], tool_choice: { type: 'tool', name: 'a' } }, 'type "tool"'],
  ['forcing a missing tool', { model: HAIKU, tool_choice: { type: 'tool', name: 'a' } }, 'no tool named'],
  ['prefill', history(HI, assistant(text())), 'prefill'],
  ['prefill on an unknown model', { model: 'new', ...history(HI, assistant(text())) }, 'prefill'],
  ['a made-up signature', history(HI, assistant({ type: 'thinking', thinking: '', signature: 'x' }), HI), 'Invalid `signature`'],

  ['an unanswered call', history(HI, assistant(call('a'), call('b')), user(result('a'))), 'immediately after: b'],
  ['text before a result', afterCall(text(), result('a')), 'must come first'],
  ['a result with no call', history(user(result('a'))), 'unexpected `tool_use_id`'],
  ['two results for a call', afterCall(result('a'), result('a')), 'unexpected `tool_use_id`'],
  ['a repeated call id', history(HI, assistant(call('a')), user(result('a')), assistant(call('a')), user(result('a'))), 'unique'],
  ['text while a server tool is open', history(HI, assistant(SEARCHING, call('a')), user(result('a'), text())), 'unresolved server tool'],
  ['status beside is_error', afterCall(result('a', { status: 'completed', is_error: false })), 'together'],
  ['an error with no content', afterCall(result('a', { is_error: true, content: '' })), 'cannot be empty'],
  ['a system message after the assistant', history(HI, assistant(text()), system(text())), 'system message'],
  ['a system message before the user', history(HI, system(text()), HI), 'system message'],

  ['a tool name with a dot', { tools: [toolNamed('a.b')] }, 'tools.0.name'],
  ['a tool name of 65 characters', { tools: [toolNamed('a'.repeat(65))] }, 'tools.0.name'],
  ['a repeated tool name', { tools: [toolNamed('a'), toolNamed('a')] }, 'unique'],
  ['a union at the root of a tool', { tools: [{ name: 'a', input_schema: { type: 'object', anyOf: [] } }] }, 'top level'],
  ['a schema on a built-in tool', { tools: [{ ...toolNamed('bash'), type: 'bash_20250124' }] }, 'no input_schema'],
  ['a renamed built-in tool', { tools: [{ type: 'bash_20250124', name: 'sh' }] }, 'tools.0.name'],
  ['both domain lists', { tools: [{ ...SEARCH, allowed_domains: ['a.test'], blocked_domains: ['b.test'] }] }, 'both'],

  ['strict: an open object', strict({ type: 'object' }), 'additionalProperties'],
  ['strict: recursion', strict({ $ref: '#' }), 'recursive'],
  ['strict: an external $ref', strict({ $ref: 'other.json' }), 'local $ref'],
  ['strict: oneOf', strict({ oneOf: [STRING] }), '"oneOf"'],
  ['strict: not', strict({ not: STRING }), '"not"'],
  ['strict: anyOf beside type', strict({ ...STRING, anyOf: [STRING] }), 'beside'],
  ['strict: an object in an enum', strict({ enum: [{}] }), 'primitive'],
  ['strict: a numeric bound', strict({ type: 'integer', minimum: 0 }), '"minimum"'],
  ['strict: a length bound', strict({ type: 'array', items: { ...STRING, maxLength: 5 } }), '"maxLength"'],
  ['strict: minItems of 2', strict({ type: 'array', minItems: 2 }), 'minItems'],
  ['strict: maxItems', strict({ type: 'array', maxItems: 2 }), '"maxItems"'],
  ['strict: lookaround', strict({ ...STRING, pattern: 'a(?=b)' }), 'pattern'],
  ['strict: a backreference', strict({ ...STRING, pattern: '(a)\\1' }), 'pattern'],
  ['strict: a word boundary', strict({ ...STRING, pattern: 'a\\b' }), 'pattern'],
  ['strict: an unknown format', strict({ ...STRING, format: 'phone' }), '"phone"'],
  ['strict: nullable', strict({ ...STRING, nullable: true }), '"nullable"'],
  ['strict: 21 tools', strictTools(21, object({})), '20 strict tools'],
  ['strict: 25 optional properties', strictTools(5, FIVE_OPTIONAL), '24 optional'],
  ['strict: 17 unions', strictTools(17, object({ a: NULLABLE })), '16 union'],
  ['a format with $schema', format({ ...object({}), $schema: 'x' }), '"$schema"'],
  ['a format with citations', { ...format(object({})), ...history(user({ ...DOCUMENT, citations: { enabled: true } })) }, 'citations'],

  ['a fifth marker', { system: times(4, () => text('Hi', marker())), ...marker() }, 'Found 5'],
  ['two TTLs on the last block', { ...history(user(text('Hi', marker('1h')))), ...marker() }, 'differs'],
  ['a 1h marker after a 5m one', { system: [text('Hi', marker())], ...marker('1h') }, '1h marker'],
  ['a marker on thinking', history(HI, assistant({ type: 'thinking', thinking: '', signature: 'x', ...marker() }), HI), 'cache_control: Extra'],
];

it.each(REJECTED)('rejects %s', async (_rule, change, message) => {
  expect(await send(change)).toMatchObject({
    status: 400,
    type: 'invalid_request_error',
    apiMessage: expect.stringContaining(message),
  });
});

// prettier-ignore
const ACCEPTED: [rule: string, change: object][] = [
  ['consecutive messages of one role', history(HI, HI, assistant(call('a')), user(result('a')), HI)],
  ['a system message after the user', history(HI, system(text()))],
  ['text after the results', afterCall(result('a', { content: '' }), text())],
  ['the largest max_tokens', { max_tokens: 128_000 }],
  ['max_tokens 0 to warm the cache', { max_tokens: 0 }],
  ['thinking between tools on Sonnet 5.5', { model: 'claude-sonnet-5-5', thinking: { type: 'between_tools' } }],
  ['no thinking at high effort on Haiku', { model: HAIKU, thinking: { type: 'disabled' }, output_config: { effort: 'high' } }],
  ['a forced tool on Haiku', { model: HAIKU, tools: [toolNamed('a')], tool_choice: { type: 'any' } }],
  ['four markers, one of them twice', { system: times(3, () => text('Hi', marker('1h'))), ...history(user(text('Hi', marker()))), ...marker() }],
  ['bounds in a tool that is not strict', { tools: [{ name: 'a', input_schema: object({ a: { ...STRING, maxLength: 5 } }) }] }],
  ['a local $ref used twice', format({ ...object({ a: { $ref: '#/$defs/s' }, b: { $ref: '#/$defs/s' } }), $defs: { s: STRING } })],
  ['16 unions', strictTools(16, object({ a: NULLABLE }))],
  ['built-in tools', { tools: [SEARCH, { type: 'bash_20250124', name: 'bash' }] }],
];

it.each(ACCEPTED)('accepts %s', async (_rule, change) => {
  expect(await send(change)).toEqual({ status: 200 });
});

it.each([
  { rule: 'no key', headers: { authorization: null, 'x-api-key': null }, status: 401 },
  { rule: 'no version', headers: { 'anthropic-version': null }, status: 400 },
  { rule: 'a beta', headers: { 'anthropic-beta': 'made-up-2030-01-01' }, status: 400 },
])('answers $rule with $status', async ({ headers, status }) => {
  expect(await send({}, { headers })).toMatchObject({ status });
});

it('answers a body over 32 MB with 413', async () => {
  expect(await send({ system: 'x'.repeat(32_000_000) })).toMatchObject({ status: 413 });
});
