import type { Message, MessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';

/** What a stream's events tell that the SDK's final message, or its error, does not. */
export class Overheard {
  /** The reply as it began, with the usage of its prompt. */
  opening: Message | undefined;
  hasOutput = false;
  /** The JSON text of each tool input, by the index of its block. */
  private readonly inputs = new Map<number, string>();

  readonly listen = (event: MessageStreamEvent, snapshot: Message): void => {
    if (event.type === 'message_start') this.opening = event.message;
    if (event.type === 'content_block_start') this.hasOutput = true;
    if (event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return;

    this.inputs.set(event.index, (this.inputs.get(event.index) ?? '') + event.delta.partial_json);
    const block = snapshot.content[event.index];
    if (block) forgiveInput(block);
  };

  /** The API does not check an input that it streams eagerly, and the SDK closes one left open. */
  get hasBrokenInput(): boolean {
    return [...this.inputs.values()].some((json) => json !== '' && !isJson(json));
  }
}

/** The SDK's getter throws on invalid JSON, which would end the stream before its usage has come. */
function forgiveInput(block: object): void {
  const lazy: { get?: () => unknown } = Object.getOwnPropertyDescriptor(block, 'input') ?? {};
  Object.defineProperty(block, 'input', {
    get: () => {
      try {
        return lazy.get?.();
      } catch {
        return {};
      }
    },
  });
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
