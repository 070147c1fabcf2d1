import type { ToolResultBlockParam, ToolUseBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { Fact } from './facts';

/** Where the latest round stands. It is folded from facts, so a crash resets none of its bounds. */
export interface Progress {
  round: string | null;
  topic?: string;
  turns: number;
  /** False from a finished reply until it has been answered. */
  isModelsTurn: boolean;
  /** The problems of each invalid answer. */
  rejections: string[][];
  nudgesInARow: number;
  freshStarts: number;
  streak: Streak | null;
  checkpoint: string | null;
}

/** Identical calls that failed in a row, up to the latest. */
export interface Streak {
  tool: string;
  input: string;
  length: number;
}

export const NO_PROGRESS: Progress = {
  round: null,
  turns: 0,
  isModelsTurn: true,
  rejections: [],
  nudgesInARow: 0,
  freshStarts: 0,
  streak: null,
  checkpoint: null,
};

export function advance(
  progress: Progress,
  fact: Fact,
  openToolCalls: ToolUseBlockParam[],
): Progress {
  switch (fact.type) {
    case 'round-opened':
      return { ...NO_PROGRESS, round: fact.round, topic: fact.topic };
    case 'replied':
      return { ...progress, turns: progress.turns + 1, isModelsTurn: fact.paused };
    case 'tools-answered':
      return {
        ...progress,
        isModelsTurn: true,
        rejections: fact.problems ? [...progress.rejections, fact.problems] : progress.rejections,
        nudgesInARow: 0,
        streak: extendStreak(progress.streak, openToolCalls, fact.results),
        checkpoint: fact.checkpoint ?? progress.checkpoint,
      };
    case 'nudged':
      return { ...progress, isModelsTurn: true, nudgesInARow: progress.nudgesInARow + 1 };
    case 'restarted':
      return { ...progress, freshStarts: progress.freshStarts + 1 };
    case 'started':
    case 'thinking-dropped':
    case 'search-dropped':
      return progress;
  }
}

export function extendStreak(
  before: Streak | null,
  calls: ToolUseBlockParam[],
  results: ToolResultBlockParam[],
): Streak | null {
  return calls.reduce<Streak | null>((streak, call, index) => {
    if (!results[index]?.is_error) return null;

    const input = JSON.stringify(call.input);
    const earlier = streak?.tool === call.name && streak.input === input ? streak.length : 0;
    return { tool: call.name, input, length: earlier + 1 };
  }, before);
}
