// What a request's own messages tell about how far its step has come.
import type { Block, CreateParams } from '../api/params';

type Messages = CreateParams['messages'];

export const textOf = (blocks: readonly Block[]): string =>
  blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');

/** Whether the message closes an accepted answer and asks for another. */
export function opensRound({ content }: Messages[number]): boolean {
  const [first] = content;
  return first?.type === 'tool_result' && !first.is_error && content.at(-1)?.type === 'text';
}

export function errorsIn(messages: Messages): string[] {
  return messages
    .flatMap((message): Block[] => message.content)
    .flatMap((block) =>
      block.type === 'tool_result' && block.is_error ? [textOf(block.content)] : [],
    );
}
