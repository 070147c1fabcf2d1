// Agents' conversations as clients see them.
import * as z from 'zod';

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'thinking']), text: z.string() }),
  z.object({ type: z.literal('call'), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('result'), text: z.string(), isError: z.boolean() }),
]);
export type TurnBlock = z.infer<typeof blockSchema>;

const turnSchema = z.object({
  position: z.int().describe('Counted from 1 in each conversation, with no gap.'),
  role: z.enum(['system', 'user', 'assistant']),
  blocks: z.array(blockSchema).describe('Results come in the order of the calls before them.'),
});
export type Turn = z.infer<typeof turnSchema>;

export const transcriptSchema = z.object({
  turns: z.array(turnSchema),
  next: z.int().nullable().describe('The `after` of the next page. Null if there is no more yet.'),
});
export type TranscriptPage = z.infer<typeof transcriptSchema>;

export const conversationSchema = z.object({
  name: z.string(),
  step: z.string().describe('The kind of step that it belongs to.'),
  version: z.int().describe('Of the node, or of its seams.'),
  turns: z.int().describe('How many it has so far.'),
});
export type ConversationSummary = z.infer<typeof conversationSchema>;
