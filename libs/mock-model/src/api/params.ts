// The shape of a request. Unknown fields are refused, which covers sampling and beta parameters.
import * as z from 'zod';
import { reject } from './errors';

const marker = z
  .strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).default('5m') })
  .nullish();

const record = z.record(z.string(), z.unknown());

/** The API reads a plain string as one text block. */
const blocksOf = <Item extends z.ZodType>(list: z.ZodArray<Item>): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
    list,
  );

const text = z.strictObject({
  type: z.literal('text'),
  text: z.string().regex(/\S/, 'text content blocks must contain non-whitespace text'),
  citations: z.array(z.unknown()).nullish(),
  cache_control: marker,
});

const attachment = z.looseObject({
  type: z.enum(['image', 'document', 'search_result']),
  citations: z.strictObject({ enabled: z.boolean().optional() }).nullish(),
  cache_control: marker,
});

const userText = text.refine((block) => !block.citations?.length, {
  path: ['citations'],
  error: 'a user text block cannot carry citations',
});

const toolResult = z
  .strictObject({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.preprocess(
      (value) => (value === '' || value === undefined ? [] : value),
      blocksOf(z.array(z.discriminatedUnion('type', [userText, attachment]))),
    ),
    is_error: z.boolean().optional(),
    status: z.enum(['completed', 'failed']).optional(),
    toolset_name: z.string().nullish(),
    cache_control: marker,
  })
  .refine(
    (block) => block.status === undefined || block.is_error === undefined,
    '`status` and `is_error` cannot be sent together',
  )
  .refine(
    (block) => !block.is_error || block.content.length > 0,
    'content cannot be empty if `is_error` is true',
  );

const assistantBlock = z.discriminatedUnion('type', [
  text,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.strictObject({
    type: z.enum(['tool_use', 'server_tool_use']),
    id: z.string().regex(/^[\w-]+$/),
    name: z.string().min(1),
    input: record,
    caller: record.optional(),
    toolset_name: z.string().nullish(),
    cache_control: marker,
  }),
  z.looseObject({
    type: z.enum(['web_search_tool_result', 'web_fetch_tool_result']),
    tool_use_id: z.string(),
    cache_control: marker,
  }),
]);

const contentOf = <Item extends z.ZodType>(block: Item): z.ZodType<z.output<Item>[]> =>
  blocksOf(z.array(block).min(1, 'messages must have non-empty content'));

const message = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('user'),
    content: contentOf(z.discriminatedUnion('type', [userText, attachment, toolResult])),
  }),
  z.strictObject({ role: z.literal('assistant'), content: contentOf(assistantBlock) }),
  z.strictObject({ role: z.literal('system'), content: contentOf(text) }),
]);

const toolFields = {
  strict: z.boolean().optional(),
  allowed_callers: z.array(z.string()).optional(),
  defer_loading: z.boolean().optional(),
  input_examples: z.array(record).optional(),
  cache_control: marker,
};

const noSchema = z.never('a built-in tool takes no input_schema').optional();

const webToolFields = {
  ...toolFields,
  input_schema: noSchema,
  allowed_domains: z.array(z.string()).nullish(),
  blocked_domains: z.array(z.string()).nullish(),
};

const tool = z.discriminatedUnion('type', [
  z.strictObject({
    ...toolFields,
    type: z.literal('custom').nullish(),
    name: z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/),
    description: z.string().optional(),
    input_schema: z
      .looseObject({ type: z.literal('object') })
      .refine(
        (schema) => !['oneOf', 'anyOf', 'allOf'].some((keyword) => keyword in schema),
        'input_schema does not support oneOf, allOf, or anyOf at the top level',
      ),
    eager_input_streaming: z.boolean().nullish(),
  }),
  z.strictObject({
    ...toolFields,
    type: z.literal('bash_20250124'),
    name: z.literal('bash'),
    input_schema: noSchema,
  }),
  z.strictObject({
    ...toolFields,
    type: z.literal('text_editor_20250728'),
    name: z.literal('str_replace_based_edit_tool'),
    input_schema: noSchema,
    max_characters: z.int().nullish(),
  }),
  z.looseObject({
    ...webToolFields,
    type: z.enum(['web_search_20260318', 'web_search_20260209', 'web_search_20250305']),
    name: z.literal('web_search'),
  }),
  z.looseObject({
    ...webToolFields,
    type: z.enum([
      'web_fetch_20260318',
      'web_fetch_20260309',
      'web_fetch_20260209',
      'web_fetch_20250910',
    ]),
    name: z.literal('web_fetch'),
  }),
]);

const display = z.enum(['summarized', 'omitted']).nullish();
const serial = { disable_parallel_tool_use: z.boolean().optional() };

const promptSchema = z.strictObject({
  model: z.string().min(1),
  system: blocksOf(z.array(text)).default([]),
  tools: z.array(tool).default([]),
  messages: z
    .array(message)
    .min(1, 'at least one message is required')
    .max(100_000, 'at most 100000 messages are allowed'),
  cache_control: marker,
  thinking: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('adaptive'), display }),
      z.strictObject({ type: z.literal('enabled'), budget_tokens: z.int().min(1024), display }),
      z.strictObject({ type: z.enum(['disabled', 'between_tools']) }),
    ])
    .optional(),
  tool_choice: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('none') }),
      z.strictObject({ type: z.enum(['auto', 'any']), ...serial }),
      z.strictObject({ type: z.literal('tool'), name: z.string(), ...serial }),
    ])
    .default({ type: 'auto' }),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish(),
      format: z.strictObject({ type: z.literal('json_schema'), schema: record }).nullish(),
    })
    .default({}),
});

const createSchema = promptSchema.extend({
  max_tokens: z.int().min(0),
  stream: z.boolean().default(false),
  stop_sequences: z.array(z.string()).optional(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  service_tier: z.enum(['auto', 'standard_only']).optional(),
});

/** What creating a message and counting its tokens have in common. */
export type PromptParams = z.output<typeof promptSchema>;
export type CreateParams = z.output<typeof createSchema>;
export type Message = z.output<typeof message>;
export type Block = Message['content'][number];
export type ToolDefinition = z.output<typeof tool>;
export type Ttl = NonNullable<z.output<typeof marker>>['ttl'];

export const parsePromptParams = (body: unknown): PromptParams => parse(promptSchema, body);
export const parseCreateParams = (body: unknown): CreateParams => parse(createSchema, body);

function parse<Params>(schema: z.ZodType<Params>, body: unknown): Params {
  const result = schema.safeParse(body);
  if (result.success) return result.data;

  const problems = result.error.issues
    .slice(0, 5)
    .map((issue) =>
      issue.code === 'unrecognized_keys'
        ? `${[...issue.path, issue.keys.join(', ')].join('.')}: Extra inputs are not permitted`
        : `${issue.path.join('.') || 'body'}: ${issue.message}`,
    );
  return reject(problems.join('; '));
}
