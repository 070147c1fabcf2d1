import { promptTokens, type Usage } from '@echelon/domain';

/** The API's own instructions on using tools take a few hundred tokens. */
const REQUEST_OVERHEAD_TOKENS = 1024;
const MESSAGE_OVERHEAD_TOKENS = 32;
const TYPICAL_BYTES_PER_TOKEN = 2.5;

interface Report {
  tokens: number;
  /** The running total of `ceiling` when the prompt was measured. */
  ceiling: number;
}

/** No token is shorter than a byte, whatever the tokenizer. */
export function maxTokensOf(content: unknown): number {
  return Buffer.byteLength(JSON.stringify(content)) + MESSAGE_OVERHEAD_TOKENS;
}

/** The size of a growing prompt: what the API last measured, plus what has been added since. */
export class PromptSize {
  private ceiling = REQUEST_OVERHEAD_TOKENS;
  private readonly byModel = new Map<string, Report>();
  private first: Report | undefined;
  private latest: Report = { tokens: 0, ceiling: 0 };

  /** A thinking block stands for text that is not in it, so its tokens come as `hiddenTokens`. */
  add(content: unknown, hiddenTokens = 0): void {
    this.ceiling += maxTokensOf(content) + hiddenTokens;
  }

  report(model: string, usage: Usage): void {
    this.latest = { tokens: promptTokens(usage), ceiling: this.ceiling };
    this.first ??= this.latest;
    this.byModel.set(model, this.latest);
  }

  /** An upper bound, for money. Tokenizers differ, so only this model's own report counts. */
  atMost(model: string): number {
    const report = this.byModel.get(model);
    return report ? report.tokens + this.ceiling - report.ceiling : this.ceiling;
  }

  /** A best guess, for the context window. */
  get likely(): number {
    return this.latest.tokens + (this.ceiling - this.latest.ceiling) / TYPICAL_BYTES_PER_TOKEN;
  }

  /** How much of `likely` came after the opening: the most that a fresh start can win back. */
  get growth(): number {
    return this.first ? this.likely - this.first.tokens : 0;
  }
}
