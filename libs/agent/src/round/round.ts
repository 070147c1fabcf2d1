import type { Conversation } from '../conversation/conversation';
import type { ToolsAnswered } from '../conversation/facts';
import { extendStreak } from '../conversation/progress';
import type { Chain } from '../model/chain';
import type { Asking } from '../model/metered-call';
import { modelFailed, type Stop } from '../model/model-call-end';
import { usageOf } from '../model/send';
import type { AgentJob, AgentResult } from '../types';
import { boundReached, NUDGE, warnings } from './bounds';
import { isFull, startAfresh } from './fresh-start';
import { opening } from './opening';
import { rejection, SUBMIT, validate } from './submit';
import { resultOf, runToolCalls } from './tool-calls';

const NEXT_TURN: Asking = {
  messages: (history) => history.messages,
  extraTokens: 0,
  allowsTools: true,
  factOf: (reply, model) => ({
    type: 'replied',
    model,
    content: reply.content,
    usage: usageOf(reply),
    paused: reply.stop_reason === 'pause_turn',
  }),
};

/**
 * The loop. Each move follows from the conversation alone, so resuming is not a separate path: a
 * stored reply is answered the same way whether it came a moment ago or before a crash.
 */
export class Round<Answer> {
  constructor(
    private readonly job: AgentJob<Answer>,
    private readonly conversation: Conversation,
    private readonly chain: Chain,
  ) {}

  async run(): Promise<AgentResult<Answer>> {
    const { job, conversation } = this;
    if (conversation.progress.round !== job.round) {
      for (const fact of opening(job, conversation)) conversation.stage(fact);
    }
    const { checkpoint } = conversation.progress;
    if (checkpoint !== null) await job.checkpoints?.restore(checkpoint);

    for (;;) {
      job.signal.throwIfAborted();
      const result = conversation.progress.isModelsTurn ? await this.ask() : await this.respond();
      // A failed round is not run again, so nothing would work out what is still unsaved.
      if (result?.type === 'failed') await conversation.flush();
      if (result) return result;
    }
  }

  private async ask(): Promise<Stop | null> {
    const { job, conversation, chain } = this;
    const reason = boundReached(conversation.progress, job.maxTurns);
    if (reason !== null) return modelFailed(reason);
    if (isFull(conversation.history, chain)) return startAfresh(job, conversation, chain);

    const asked = await chain.ask(NEXT_TURN);
    if (asked.type === 'overflowed') return startAfresh(job, conversation, chain);
    return asked.type === 'replied' ? null : asked;
  }

  private async respond(): Promise<AgentResult<Answer> | null> {
    const { job, conversation } = this;
    const calls = conversation.history.openToolCalls;
    const [call] = calls;

    if (!call) {
      const texts = [NUDGE, ...warnings(conversation.progress.turns, job.maxTurns, null)];
      conversation.stage({ type: 'nudged', texts });
    } else if (call.name === SUBMIT && calls.length === 1) {
      const verdict = await validate(job.answer, call.input);
      // The call stays open: running the round again finds it, and the next round answers it.
      if ('answer' in verdict) return { type: 'answered', answer: verdict.answer };

      const { problems } = verdict;
      await this.storeResults({ results: [resultOf(call, rejection(problems), true)], problems });
    } else {
      await this.storeResults(await runToolCalls(calls, job));
    }
    return null;
  }

  private async storeResults(answered: Omit<ToolsAnswered, 'type' | 'warnings'>): Promise<void> {
    const { progress, history } = this.conversation;
    const streak = extendStreak(progress.streak, history.openToolCalls, answered.results);
    await this.conversation.store({
      type: 'tools-answered',
      ...answered,
      warnings: warnings(progress.turns, this.job.maxTurns, streak),
    });
  }
}
