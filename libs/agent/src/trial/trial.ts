// A job on one model, by the loop and the requests of any other, but with no retry, failover or
// recovery: those would hide what a trial is there to find.
import type { Effort, Model } from '@echelon/domain';
import { Conversation } from '../conversation/conversation';
import { type Asked, Chain } from '../model/chain';
import { type ModelCall, meteredCall, type Asking } from '../model/metered-call';
import type { ModelCallEnd } from '../model/model-call-end';
import { Round } from '../round/round';
import type { AgentJob, AgentOptions } from '../types';

export interface TrialJob extends Omit<AgentJob<unknown>, 'tier' | 'round'> {
  model: Model;
  effort?: Effort;
}

export type TrialResult =
  | { type: 'answered' }
  /** The API took each request, but the model gave no valid answer in its turns. */
  | { type: 'unanswered'; problems: string[] }
  | Exclude<ModelCallEnd, { type: 'replied' }>;

export async function trial(options: AgentOptions, given: TrialJob): Promise<TrialResult> {
  const { model, effort, maxTokens } = given;
  const job = { ...given, round: '1', tier: { label: model.id, models: [model], effort } };
  const conversation = await Conversation.load(job.journal);
  const chain = new OneTry({ options, job, conversation, model, maxTokens });
  const result = await new Round(job, conversation, chain).run();
  if (result.type === 'answered') return { type: 'answered' };
  return chain.trouble ?? { type: 'unanswered', problems: conversation.progress.rejections.flat() };
}

class OneTry extends Chain {
  trouble?: TrialResult;

  constructor(private readonly call: Omit<ModelCall, 'asking'>) {
    super(call.options, call.job, call.conversation);
  }

  override async ask(asking: Asking): Promise<Asked> {
    const end = await meteredCall({ ...this.call, asking });
    if (end.type === 'replied') return end;
    this.trouble = end;
    return { type: 'refused' };
  }
}
