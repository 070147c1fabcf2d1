import { setTimeout as sleep } from 'node:timers/promises';
import type { Model } from '@echelon/domain';
import type { Conversation } from '../conversation/conversation';
import type { AgentOptions } from '../types';
import { type ModelCall, meteredCall, type Asking } from './metered-call';
import { modelFailed, providerFailed, type ModelTrouble, type Stop } from './model-call-end';
import { traitsOf } from './traits';

/** Retries of one request on one model, for each kind of trouble. */
const RETRIES = { down: 2, cut: 2, malformed: 2 };
const RETRY_DELAY_MS = 500;

/** After `replied`, the reply has been paid for and stored. */
export type Asked = { type: 'replied' } | { type: 'overflowed' } | Stop;

/** A tier's models, for one job. It keeps to the model, and the `max_tokens`, that last worked. */
export class Chain {
  private models: Model[];
  private maxTokens: number;

  constructor(
    private readonly options: AgentOptions,
    private readonly job: ModelCall['job'],
    private readonly conversation: Conversation,
  ) {
    this.models = job.tier.models;
    this.maxTokens = job.maxTokens;
  }

  /** The prompt size at which the model in use needs a fresh start. */
  get fullAtTokens(): number {
    return traitsOf(this.models[0]?.id ?? '').fullAtTokens;
  }

  async ask(asking: Asking): Promise<Asked> {
    const troubles: ModelTrouble[] = [];
    for (const model of this.models) {
      const result = await this.askModel(model, asking);
      switch (result.type) {
        case 'down':
        case 'declined':
        case 'unusable':
          troubles.push({ type: result.type, reason: `${model.id}: ${result.reason}` });
          // To the back, not out: it may have recovered by the time that the others fail.
          this.models = [...this.models.slice(1), model];
          break;
        default:
          return result;
      }
    }
    return exhausted(this.job.tier.label, troubles);
  }

  private async askModel(model: Model, asking: Asking): Promise<Asked | ModelTrouble> {
    const { options, job, conversation } = this;
    const { maxOutputTokens } = traitsOf(model.id);
    const retries = { down: 0, cut: 0, malformed: 0 };

    for (;;) {
      const maxTokens = Math.min(this.maxTokens, maxOutputTokens);
      const end = await meteredCall({ options, job, conversation, asking, model, maxTokens });
      switch (end.type) {
        case 'down':
          if (++retries.down > RETRIES.down) return end;
          await this.backOff(retries.down);
          break;
        case 'cut':
          if (++retries.cut > RETRIES.cut || maxTokens === maxOutputTokens) {
            return modelFailed(
              `A reply from ${model.id} was still cut off at ${maxTokens} tokens. ` +
                'The work needs to be done in smaller pieces.',
            );
          }
          this.maxTokens = maxTokens * 2;
          break;
        case 'malformed':
          if (++retries.malformed > RETRIES.malformed) {
            return modelFailed(
              `${model.id} gave ${retries.malformed} unusable replies in a row, the last with ` +
                `${end.reason}. Try again, or use a stronger tier.`,
            );
          }
          break;
        case 'unbound':
          if (!conversation.history.hasThinking) {
            return providerFailed(
              `The API still rejects the conversation with ${model.id} now that its thinking ` +
                'blocks are gone. Check for a proxy that rewrites requests.',
            );
          }
          await conversation.store({ type: 'thinking-dropped' });
          break;
        case 'unsearchable':
          if (conversation.history.maxSearches === 0) return { ...end, type: 'unusable' };
          await conversation.store({ type: 'search-dropped', reason: end.reason });
          break;
        default:
          return end;
      }
    }
  }

  /** The jitter keeps agents that failed together from coming back together. */
  private async backOff(retry: number): Promise<void> {
    const delayMs = (this.options.retryDelayMs ?? RETRY_DELAY_MS) * 2 ** (retry - 1);
    await sleep(delayMs * (0.75 + Math.random() / 2), undefined, { signal: this.job.signal });
  }
}

/** The most hopeful trouble decides: waiting beats rewording, which beats calling the operator. */
function exhausted(tier: string, troubles: ModelTrouble[]): Stop {
  const causes = troubles.map((trouble) => trouble.reason).join('; ');
  if (troubles.some((trouble) => trouble.type === 'down')) {
    const reason =
      `No model of tier "${tier}" is answering. ${causes}. ` +
      'If this lasts, check the network, ANTHROPIC_BASE_URL and the status of the API.';
    return { type: 'unavailable', reason, retryAfterMs: null };
  }
  if (troubles.some((trouble) => trouble.type === 'declined')) {
    return providerFailed(
      `No model of tier "${tier}" would take the task. ${causes}. Reword it, or use another tier.`,
    );
  }
  const reason =
    `No model of tier "${tier}" can be used. ${causes}. ` +
    'Get this key access to one of them, or list other models under "tiers" in the config file.';
  return { type: 'halted', reason };
}
