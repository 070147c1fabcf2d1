import type { ContentBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { Conversation } from '../conversation/conversation';
import type { Fact } from '../conversation/facts';
import type { History, Message } from '../conversation/history';
import { maxTokensOf } from '../conversation/prompt-size';
import type { Chain } from '../model/chain';
import { modelFailed, type Stop } from '../model/model-call-end';
import { clipMiddle, textBlocks } from '../text';
import type { AgentJob } from '../types';
import { warnings } from './bounds';

const MAX_FRESH_STARTS = 5;
/** With less than this to win back, it is the brief that is long, and a summary would not help. */
const MIN_GROWTH_TOKENS = 20_000;

const MAX_SUMMARY_LENGTH = 30_000;
const MAX_EXCERPT_LENGTH = 2000;
const DIGEST_EXCERPTS = 20;
const DIGEST_EXCERPT_LENGTH = 600;

const ASK_FOR_SUMMARY = textBlocks(
  'Your context is nearly full. You will carry on in a new one that holds only your original task, ' +
    'the latest feedback and the notes that you write now. Files stay as they are. In plain text ' +
    'and under 1,500 words, write down: what is done, and in which files; facts that you would ' +
    'otherwise have to find again, with exact paths, names and commands; what you tried that ' +
    'failed; earlier feedback that still applies; and what remains, with the next step first.',
);

export function isFull({ size }: History, chain: Chain): boolean {
  return size.likely > chain.fullAtTokens && size.growth > MIN_GROWTH_TOKENS;
}

/** Replaces the messages with a summary. Null once that is stored and the round can go on. */
export async function startAfresh(
  job: Pick<AgentJob<unknown>, 'brief' | 'followUp' | 'maxTurns'>,
  conversation: Conversation,
  chain: Chain,
): Promise<Stop | null> {
  const { history, progress } = conversation;
  if (!history.canShrink) {
    const reason =
      "The task does not fit in the model's context even from a fresh start. " +
      'Shorten or split it, or use a model with a larger context.';
    return modelFailed(reason);
  }
  if (progress.freshStarts >= MAX_FRESH_STARTS) {
    const reason =
      `The model's context filled again after ${MAX_FRESH_STARTS} fresh starts. ` +
      'Split the task, or use a model with a larger context.';
    return modelFailed(reason);
  }

  const restarted = (notes: string): Fact => {
    const summary = clipMiddle(notes.trim() || digest(history), MAX_SUMMARY_LENGTH);
    const texts = [
      job.brief,
      job.followUp ?? '',
      'You have already worked on this, until your context filled. Files are as you left them. ' +
        `Carry on from these notes:\n\n<notes>\n${summary}\n</notes>`,
      ...warnings(progress.turns, job.maxTurns, null),
    ];
    return { type: 'restarted', summary, texts };
  };

  const asked = await chain.ask({
    messages: withSummaryRequest,
    extraTokens: maxTokensOf(ASK_FOR_SUMMARY),
    allowsTools: false,
    factOf: ({ content }) =>
      restarted(content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')),
  });
  if (asked.type === 'overflowed' || asked.type === 'failed')
    await conversation.store(restarted(''));
  else if (asked.type !== 'replied') return asked;
  return null;
}

/**
 * All but the last message has fitted before, so shortening that one usually makes room. No reply
 * stands after it, so no signature breaks.
 */
function withSummaryRequest({ messages }: History): Message[] {
  const last = messages.at(-1);
  return last?.role === 'user'
    ? messages.with(-1, { ...last, content: [...last.content.map(shorten), ...ASK_FOR_SUMMARY] })
    : [...messages, { role: 'user', content: ASK_FOR_SUMMARY }];
}

function shorten(block: ContentBlockParam): ContentBlockParam {
  if (block.type === 'text') return { ...block, text: clipMiddle(block.text, MAX_EXCERPT_LENGTH) };
  return block.type === 'tool_result' && typeof block.content === 'string'
    ? { ...block, content: clipMiddle(block.content, MAX_EXCERPT_LENGTH) }
    : block;
}

/** Stands in for the summary when the model cannot write one. */
function digest({ summary, messages }: History): string {
  const latest = messages
    .slice(1)
    .flatMap(({ role, content }) => content.flatMap((block) => describe(role, block)))
    .slice(-DIGEST_EXCERPTS)
    .map((line) => clipMiddle(line, DIGEST_EXCERPT_LENGTH));
  return [
    ...(summary ? [clipMiddle(summary, MAX_SUMMARY_LENGTH / 2)] : []),
    'There was no room to write notes, so here are your latest steps. Ask for less output at a time.',
    ...latest,
  ].join('\n\n');
}

function describe(role: Message['role'], block: ContentBlockParam): string[] {
  switch (block.type) {
    case 'text':
      return [`${role === 'user' ? 'You were told' : 'You said'}: ${block.text}`];
    case 'tool_use':
      return [`You called ${block.name}: ${JSON.stringify(block.input)}`];
    case 'tool_result':
      return [`${block.is_error ? 'It failed' : 'It gave'}: ${JSON.stringify(block.content)}`];
    default:
      return [];
  }
}
