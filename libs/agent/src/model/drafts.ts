import type { Message, MessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import { SUBMIT } from '../round/submit';

const INTERVAL_MS = 200;
/** Each draft is parsed from its start. Waiting for growth in proportion keeps the total linear. */
const GROWTH = 1.03;

/** A listener for one stream, which passes on the input of `submit` as it grows. */
export function watchDrafts(
  onDraft: (input: unknown) => void,
): (event: MessageStreamEvent, snapshot: Message) => void {
  let lastAt = 0;
  let length = 0;
  let draftedLength = 0;

  return (event, snapshot) => {
    if (event.type === 'content_block_start') {
      lastAt = performance.now();
      length = draftedLength = 0;
    }
    if (event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return;
    const block = snapshot.content[event.index];
    if (block?.type !== 'tool_use' || block.name !== SUBMIT) return;

    length += event.delta.partial_json.length;
    if (performance.now() - lastAt < INTERVAL_MS || length <= draftedLength * GROWTH) return;
    try {
      // The SDK parses on reading `input`. The copy keeps the listener from changing the reply.
      onDraft(structuredClone(block.input));
    } catch {
      // A draft is only for show. A throw would end the stream, and waste a reply that is paid for.
    }
    lastAt = performance.now();
    draftedLength = length;
  };
}
