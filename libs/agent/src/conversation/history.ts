import type {
  ContentBlockParam,
  ToolUnion,
  ToolUseBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import { textBlocks } from '../text';
import type { Fact, Replied } from './facts';
import { PromptSize } from './prompt-size';
import { isSearchTool, withoutOpenSearches } from './web-search';

export interface Message {
  role: 'user' | 'assistant';
  content: ContentBlockParam[];
}

/** What the model is sent. A message never changes once a reply stands after it. */
export class History {
  system: string[] = [];
  tools: ToolUnion[] = [];
  messages: Message[] = [];
  /** What the latest fresh start began from. */
  summary: string | undefined;
  size = new PromptSize();
  private additions = 0;

  get isStarted(): boolean {
    return this.tools.length > 0;
  }

  /** Whether there is more than an opening: a reply, or an earlier round that never got one. */
  get canShrink(): boolean {
    return this.additions > 1;
  }

  get hasThinking(): boolean {
    return this.messages.some((message) => message.content.some(isThinking));
  }

  /** The most web searches that one reply may make. */
  get maxSearches(): number {
    return this.tools.find(isSearchTool)?.max_uses ?? 0;
  }

  get openToolCalls(): ToolUseBlockParam[] {
    return this.messages.at(-1)?.content.filter((block) => block.type === 'tool_use') ?? [];
  }

  apply(fact: Fact): void {
    switch (fact.type) {
      case 'started':
        this.system = fact.system;
        this.tools = fact.tools;
        return this.clear();
      case 'round-opened':
        return this.tell(fact.content);
      case 'replied':
        return this.hear(fact);
      case 'tools-answered':
        return this.tell([...fact.results, ...textBlocks(...fact.warnings)]);
      case 'nudged':
        return this.tell(textBlocks(...fact.texts));
      case 'thinking-dropped':
        return this.dropThinking();
      case 'search-dropped':
        this.tools = this.tools.filter((tool) => !isSearchTool(tool));
        this.dropOpenSearches();
        // Signatures are bound to the tools.
        return this.dropThinking();
      case 'restarted':
        this.summary = fact.summary;
        this.clear();
        return this.tell(textBlocks(...fact.texts));
    }
  }

  private clear(): void {
    this.messages = [];
    this.additions = 0;
    this.size = new PromptSize();
    this.size.add([textBlocks(...this.system), this.tools]);
  }

  private dropThinking(): void {
    for (const message of this.messages) {
      message.content = message.content.filter((block) => !isThinking(block));
    }
  }

  private dropOpenSearches(): void {
    const reply = this.messages.findLast((message) => message.role === 'assistant');
    if (!reply) return;
    reply.content = withoutOpenSearches(reply.content);
    if (reply.content.every(isThinking)) this.messages.splice(this.messages.indexOf(reply), 1);
  }

  private tell(content: ContentBlockParam[]): void {
    // The API takes no text after a search that it has yet to run, so the search gives way.
    if (content.some((block) => block.type === 'text')) this.dropOpenSearches();

    const last = this.messages.at(-1);
    if (last?.role === 'user') last.content = [...last.content, ...content];
    else this.messages.push({ role: 'user', content });
    this.additions++;
    this.size.add(content);
  }

  private hear({ model, usage, content: verbatim }: Replied): void {
    // A reply that searched reports the sum of several passes over the prompt, not its size.
    if (!usage.webSearches) this.size.report(model, usage);

    // The API gives blank text and empty replies, but does not take them back.
    const content = verbatim.filter((block) => block.type !== 'text' || block.text.trim() !== '');
    if (content.every(isThinking)) return;

    this.messages.push({ role: 'assistant', content });
    this.additions++;
    this.size.add(content, content.some(isThinking) ? usage.outputTokens : 0);
  }
}

function isThinking(block: ContentBlockParam): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}
