import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { AgentResult } from '../types';

/** Ends the job without an answer. */
export type Stop = Exclude<AgentResult<never>, { type: 'answered' }>;

export function modelFailed(reason: string): Stop {
  return { type: 'failed', reason, byProvider: false };
}

export function providerFailed(reason: string): Stop {
  return { type: 'failed', reason, byProvider: true };
}

/** Grounds for trying the next model in the chain. */
export interface ModelTrouble {
  /** `down` may pass, `declined` is about this request, and `unusable` is about this account. */
  type: 'down' | 'declined' | 'unusable';
  reason: string;
}

/** How one call ended. Only a `replied` message is kept. */
export type ModelCallEnd =
  | { type: 'replied'; message: Message }
  /** The reply reached `max_tokens`, so a tool input in it may look valid and be incomplete. */
  | { type: 'cut' }
  | { type: 'malformed'; reason: string }
  | { type: 'overflowed' }
  /** The API no longer accepts the signatures of the thinking blocks. */
  | { type: 'unbound' }
  /** The account, or the model, has no web search. */
  | { type: 'unsearchable'; reason: string }
  | ModelTrouble
  | Stop;

export function endOfReply(message: Message, hasBrokenInput: boolean): ModelCallEnd {
  switch (message.stop_reason) {
    case 'tool_use':
      return hasBrokenInput
        ? { type: 'malformed', reason: 'a tool input that is not valid JSON' }
        : { type: 'replied', message };
    case 'end_turn':
    case 'stop_sequence':
    case 'pause_turn':
      return message.content.some((block) => block.type === 'tool_use')
        ? { type: 'malformed', reason: `a tool call that stopped with ${message.stop_reason}` }
        : { type: 'replied', message };
    case 'max_tokens':
      return { type: 'cut' };
    case 'refusal':
      return {
        type: 'declined',
        reason: `declined the request (${message.stop_details?.category ?? 'no category given'})`,
      };
    case 'model_context_window_exceeded':
      return { type: 'overflowed' };
    case 'schema_enforcement_failed':
      return { type: 'malformed', reason: "a tool input that broke the tool's schema" };
    default:
      return providerFailed(
        `${message.model} stopped for a reason that Echelon does not know ` +
          `(${message.stop_reason}). Try again, or use another model for this tier.`,
      );
  }
}
