import type { Charge, Nanos, ReservationRequest, Tier } from '@echelon/domain';
import type * as z from 'zod';

/** One round of one conversation: from a message that opens it to a valid answer. */
export interface AgentJob<Answer> {
  /** Blocks that sibling agents share. Frozen, with the tools, when the conversation starts. */
  system: string[];
  /** Opens the conversation, and opens it again beside the summary after a fresh start. */
  brief: string;
  /** Running a round again resumes it. A new name continues the conversation with `followUp`. */
  round: string;
  /** For a conversation that takes several tasks. A round on a new one is told its `brief`. */
  topic?: string;
  /** Feedback that opens this round. It follows `brief` if the conversation is new. */
  followUp?: string;
  tools: Tool[];
  /**
   * Adds the provider's web search, unless the account has it turned off. `maxUses` bounds each
   * model call. With no `allowedDomains`, or an empty list, any domain is allowed.
   */
  webSearch?: { maxUses: number; allowedDomains?: string[] };
  /** The model gives it through a tool named `submit`. */
  answer: {
    schema: z.ZodType<Answer>;
    /** Rules beyond the schema. Each problem goes back to the model word for word. */
    check?: (answer: Answer) => string[] | Promise<string[]>;
  };
  /** Gets the answer so far, unchecked, while it streams: every 200 ms at most. */
  onDraft?: (input: unknown) => void;
  tier: Tier;
  maxTokens: number;
  /** Model replies in this round. */
  maxTurns: number;
  headers: Record<string, string>;
  journal: Journal;
  /** For agents that write files. */
  checkpoints?: Checkpoints;
  /** Ends the job at once, by rejecting with its reason. */
  signal: AbortSignal;
}

export interface Tool {
  name: string;
  description: string;
  /** JSON Schema with an object at its root. */
  inputSchema: Record<string, unknown>;
  /** Whether a call can change files, and so calls for a checkpoint. */
  writes: boolean;
  /** Checks its own input. A model's mistake is a result; only a fault of ours throws. */
  run(
    input: unknown,
    signal: AbortSignal,
    callId: string,
  ): Promise<{ text: string; isError: boolean }>;
}

export interface Checkpoints {
  /** Stores the files as they are now. */
  save(): Promise<string>;
  /** Called at most once, before any tool runs, if this round has stored a checkpoint. */
  restore(id: string): Promise<void>;
}

/** The durable side of a conversation: its entries, and the money for its calls. */
export interface Journal {
  /** Every entry so far, exactly as it was given, key order included. */
  load(): Promise<unknown[]>;
  append(entry: unknown): Promise<void>;
  /**
   * Reserves `worstNanos`, waiting while other calls are in the way. With none in the way it grants
   * what is left, if that is `floorNanos` or more. A refusal ends the job with `refused`.
   */
  reserve(request: ReservationRequest, signal: AbortSignal): Promise<Reservation | null>;
  /** The call was answered with a 429, which other jobs should hear of. It never throws. */
  rateLimited(reservation: Reservation, retryAfterMs: number | null): Promise<void>;
  /** Settles, and stores `entry`, in one transaction. Null charges the whole reservation. */
  settle(reservation: Reservation, charge: Charge | null, entry?: unknown): Promise<void>;
}

export interface Reservation {
  id: string;
  nanos: Nanos;
}

/** Unless the model itself failed, the same round can be run again and buys no turn twice. */
export type AgentResult<Answer> =
  | { type: 'answered'; answer: Answer }
  /** The journal refused a reservation, or one below the worst case cut the reply short. */
  | { type: 'refused' }
  /** A rate limit, or the whole chain is down. Worth trying again later. */
  | { type: 'unavailable'; reason: string; retryAfterMs: number | null }
  /** A bad key, a spend cap, no usable model: nothing works until the operator acts. */
  | { type: 'halted'; reason: string }
  /**
   * The model did not reach a valid answer within its bounds. Or, with `byProvider`, it was never
   * heard: every model declined, or the API rejected the request or ended it in an unknown way.
   */
  | { type: 'failed'; reason: string; byProvider: boolean };

export interface AgentOptions {
  apiKey: string;
  /** Left out, the first-party API. */
  baseUrl?: string;
  streamIdleMs: number;
  callDeadlineMs: number;
  /** The wait before a model is tried again, doubled for its second retry. Half a second if left out. */
  retryDelayMs?: number;
}
