import type { CreateParams } from '../api/params';
import type { Reply } from '../reply';
import type { MockRequest } from '../types';

export interface Exchange {
  request: MockRequest;
  /** The request's body, with all content in the form of blocks. */
  params: CreateParams;
  /** For a responder that will take long. It opens the stream, so no status can follow. */
  keepAlive: () => void;
}

/** Decides what the model says. Undefined leaves the request to the next responder. */
export type Responder = (exchange: Exchange) => Reply | undefined | Promise<Reply | undefined>;
