import * as z from 'zod';

/** What a web search finds. */
export const pageFields = {
  url: z.url(),
  title: z.string().optional(),
  text: z.string().optional(),
};

const blockSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string() }),
  z.strictObject({ type: z.literal('thinking'), thinking: z.string().optional() }),
  z.strictObject({ type: z.literal('redacted_thinking') }),
  z.strictObject({
    type: z.enum(['tool_use', 'server_tool_use']),
    id: z.string().optional(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    /** Streamed in place of the input, valid or not. */
    json: z.string().optional(),
  }),
  z.strictObject({
    type: z.literal('web_search_tool_result'),
    tool_use_id: z.string(),
    pages: z.array(z.strictObject(pageFields)).optional(),
    /** In place of the pages. */
    errorCode: z.string().optional(),
  }),
]);

export const faultFields = {
  /** An HTTP error in place of the reply. */
  status: z.int().min(400).max(599).optional(),
  /** Of the HTTP error or the stream's `error` event. Left out, the status decides. */
  type: z.string().optional(),
  message: z.string().optional(),
  errorCode: z.string().optional(),
  retryAfterSeconds: z.number().min(0).optional(),
  /** Breaks the stream halfway through the content. */
  stream: z.enum(['stall', 'reset', 'error', 'close']).optional(),
  /** Left out, `tool_use` if the content calls a tool and `end_turn` if not. */
  stopReason: z.string().min(1).optional(),
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const latencySchema = z.number().min(0).max(LONGEST_TIMER_MS);

export const replySchema = z.strictObject({
  /** Ids and signatures are filled in. A model that thinks gets a thinking block if it has none. */
  content: z.array(blockSchema).optional(),
  /** Left out, the size of the content. Above `max_tokens`, the reply is cut. */
  outputTokens: z.int().min(0).optional(),
  latencyMs: latencySchema.optional(),
  /** Spreads the deltas of a stream over this time, after the latency. */
  streamMs: latencySchema.optional(),
  ...faultFields,
});

export type Reply = z.infer<typeof replySchema>;
export type ReplyBlock = z.infer<typeof blockSchema>;
