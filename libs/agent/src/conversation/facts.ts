import type {
  ContentBlockParam,
  ToolResultBlockParam,
  ToolUnion,
} from '@anthropic-ai/sdk/resources/messages';
import type { Usage } from '@echelon/domain';

/** One write to the journal. Its facts are stored together or not at all. */
export interface Entry {
  facts: Fact[];
}

export type Fact =
  | { type: 'started'; system: string[]; tools: ToolUnion[] }
  /** `content` begins with results for any calls that the previous round left open. */
  | { type: 'round-opened'; round: string; topic?: string; content: ContentBlockParam[] }
  | Replied
  | ToolsAnswered
  | { type: 'nudged'; texts: string[] }
  | { type: 'thinking-dropped' }
  /** The API refused web search, so the conversation goes on without it. */
  | { type: 'search-dropped'; reason: string }
  /** The messages so far are replaced by one that holds `texts`. */
  | { type: 'restarted'; summary: string; texts: string[] };

export interface Replied {
  type: 'replied';
  model: string;
  content: ContentBlockParam[];
  usage: Usage;
  /** The provider paused the turn, and goes on with it when it is sent back. */
  paused: boolean;
}

export interface ToolsAnswered {
  type: 'tools-answered';
  /** One for each open call, in the same order. */
  results: ToolResultBlockParam[];
  warnings: string[];
  checkpoint?: string;
  /** Set if the call was a `submit` with an invalid answer. */
  problems?: string[];
}
