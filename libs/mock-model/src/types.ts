import type Anthropic from '@anthropic-ai/sdk';
import type { Price, Usage } from '@echelon/domain';
import type { Reply } from './reply';
import type { Scenario } from './scenario/schema';

/** Each request is answered by the first of `reply`, `holdDir` and `scenario` that is set. */
export interface MockModelOptions {
  /** Returning undefined passes the request on. */
  reply?: (request: MockRequest) => Reply | undefined | Promise<Reply | undefined>;
  holdDir?: string;
  scenario?: Scenario;
  /** Left out, any free port. */
  port?: number;
  /** In tokens, for every model. */
  contextWindow?: number;
  /** Added to the list prices. A model with no price costs nothing. */
  prices?: Record<string, Price>;
  keepBodies?: boolean;
  /** Each gets a 401 on every route. Like `missingModels`, it is read anew for each request. */
  rejectedKeys?: string[];
  /** Each is left out of the list of models, and is a 404 by name and for messages. */
  missingModels?: string[];
}

export interface MockModel {
  url: string;
  /** In order of arrival. Each is filled in as its request goes on. */
  calls: MockCall[];
  billedUsd(): number;
  /** Cuts whatever is still open. */
  close(): Promise<void>;
}

/** The x-echelon-* headers of a request. */
export interface Caller {
  run: string | null;
  node: string | null;
  step: string | null;
  version: number | null;
  attempt: number | null;
  risk: number | null;
  role: string | null;
}

/** A request that has passed validation. */
export interface MockRequest extends Caller {
  model: string;
  body: Anthropic.MessageCreateParams;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}

export interface MockCall extends Caller {
  model: string | null;
  /** Null until the call ends; 499 if it was cut before any status was sent. */
  status: number | null;
  /** What an error response said. */
  error: string | null;
  usage: Usage;
  costUsd: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  endedAt: number | null;
  /** Only with `keepBodies`. */
  body?: Anthropic.MessageCreateParams;
}
