import { Conversation } from './conversation/conversation';
import { Chain } from './model/chain';
import { Round } from './round/round';
import type { AgentJob, AgentOptions, AgentResult } from './types';

/** The tool loop of every role. It keeps nothing between jobs: all state is in the journal. */
export class Agent {
  // Truly private, so that logging an agent cannot print the key.
  readonly #options: AgentOptions;

  constructor(options: AgentOptions) {
    this.#options = options;
  }

  /** Rejects only when the job is aborted, or with a fault of its journal, tools or checkpoints. */
  async run<Answer>(job: AgentJob<Answer>): Promise<AgentResult<Answer>> {
    try {
      job.signal.throwIfAborted();
      const conversation = await Conversation.load(job.journal);
      return await new Round(job, conversation, new Chain(this.#options, job, conversation)).run();
    } catch (error) {
      // Whatever was interrupted throws an error of its own, which would hide the reason.
      job.signal.throwIfAborted();
      throw error;
    }
  }
}
