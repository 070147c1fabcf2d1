import type Anthropic from '@anthropic-ai/sdk';
import type { Caller } from '..';
import { SONNET, toolNamed } from './harness';

/** Talks to a scenario as the product does: every call is answered, and history only grows. */
export class Conversation {
  private readonly messages: Anthropic.MessageParam[];

  constructor(
    private readonly client: Anthropic,
    brief = 'Begin.',
  ) {
    this.messages = [{ role: 'user', content: brief }];
  }

  /** Sends the history without adding to it. */
  peek(
    caller: Partial<Caller>,
    change: Partial<Anthropic.MessageStreamParams> = {},
  ): Promise<Anthropic.Message> {
    return this.stream(caller, change).finalMessage();
  }

  stream(
    caller: Partial<Caller>,
    change: Partial<Anthropic.MessageStreamParams> = {},
  ): ReturnType<Anthropic['messages']['stream']> {
    const headers = Object.entries({ node: 'root', version: 1, attempt: 1, ...caller })
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [`x-echelon-${name}`, `${value}`]);
    const tools = ['bash', 'write', 'submit'].map(toolNamed);
    const params = { model: SONNET, max_tokens: 16_000, tools, messages: this.messages };
    return this.client.messages.stream(
      { ...params, ...change },
      { headers: Object.fromEntries(headers) },
    );
  }

  async next(caller: Partial<Caller>): Promise<{ name: string; input: unknown }[]> {
    const { content } = await this.peek(caller);
    const calls = content.filter((block) => block.type === 'tool_use');
    this.messages.push(
      { role: 'assistant', content },
      { role: 'user', content: calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id })) },
    );
    return calls.map(({ name, input }) => ({ name, input }));
  }

  /** Opens another round, after the result of the answer that was accepted. */
  followUp(text: string): void {
    this.lastResults().push({ type: 'text', text });
  }

  /** Turns the results of the last calls into errors. */
  refuse(problem: string): void {
    for (const result of this.lastResults()) {
      Object.assign(result, { is_error: true, content: problem });
    }
  }

  /** Goes on until the model submits, and returns what it submitted. */
  async answer(caller: Partial<Caller>): Promise<unknown> {
    const [first] = await this.next(caller);
    return first?.name === 'submit' ? first.input : (await this.next(caller))[0]?.input;
  }

  private lastResults(): Anthropic.ContentBlockParam[] {
    return this.messages.at(-1)?.content as Anthropic.ContentBlockParam[];
  }
}
