import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PromptCache } from '../api/cache';
import { ApiError, reject } from '../api/errors';
import { type ModelRules, rulesFor } from '../api/models';
import { cut, type Output, produce } from '../api/output';
import { type CreateParams, parseCreateParams } from '../api/params';
import { type Prompt, readPrompt } from '../api/prompt';
import { checkMaxTokens } from '../api/rules/settings';
import { closingEvents, contentEvents, type Envelope, toMessage } from '../api/wire';
import { isRecord } from '../hash';
import type { Reply } from '../reply';
import type { MockCall, MockModelOptions, MockRequest } from '../types';
import { callerOf, checkHeaders, checkModel, readJson } from './incoming';
import type { Ledger } from './ledger';
import type { Outgoing } from './outgoing';
import type { Exchange, Responder } from './responder';

/** POST /v1/messages: checks a request, asks the responders, bills the reply and sends it. */
export class MessagesEndpoint {
  private readonly cache = new PromptCache();
  /** Conversations that ended in `pause_turn`, the one case where an assistant may speak last. */
  private readonly paused = new Set<string>();

  constructor(
    private readonly responders: Responder[],
    private readonly ledger: Ledger,
    private readonly options: MockModelOptions,
  ) {}

  async handle(incoming: IncomingMessage, outgoing: Outgoing): Promise<void> {
    const caller = callerOf(incoming);
    const call = this.ledger.open(caller);
    try {
      const json = await readJson(incoming);
      const body = json as MockRequest['body'];
      if (isRecord(json) && typeof json.model === 'string') call.model = json.model;
      if (this.options.keepBodies) call.body = body;
      checkHeaders(incoming, this.options.rejectedKeys);

      const params = parseCreateParams(json);
      checkModel(params.model, this.options.missingModels);
      const request = { ...caller, model: params.model, body, signal: outgoing.signal };
      const keepAlive = (): void => (params.stream ? outgoing.keepAlive() : undefined);
      await this.answer({ request, params, keepAlive }, call, outgoing);
    } catch (error) {
      outgoing.fail(error);
    }
    call.status = outgoing.status;
    call.error = outgoing.error;
    call.endedAt = Date.now();
  }

  private async answer(exchange: Exchange, call: MockCall, outgoing: Outgoing): Promise<void> {
    const { params } = exchange;
    const rules = rulesFor(params.model, this.options.contextWindow);
    const prompt = this.admit(params, rules);
    const visit = this.cache.visit(prompt, rules.minCacheTokens, call.startedAt);

    const reply = await Promise.race([this.ask(exchange), outgoing.untilClosed()]);
    if (!reply) return this.ledger.bill(call, visit.usage);
    if (reply.status !== undefined) {
      await shareWaited(reply.latencyMs, outgoing.signal);
      throw new ApiError(reply.status, reply);
    }

    const whole = produce(reply, params, rules, prompt);
    const output = reply.stream ? cut(whole, Math.ceil(whole.tokens / 2)) : whole;
    const bill = (share: number): void => {
      const said = share === 1 ? output : cut(output, Math.floor(output.tokens * share));
      this.ledger.bill(call, visit.usage, said);
    };
    if (reply.latencyMs) exchange.keepAlive();
    // The latency stands for generation, so a client that leaves early pays for its share.
    bill(await shareWaited(reply.latencyMs, outgoing.signal));
    if (outgoing.signal.aborted) return;

    visit.commit();
    if (output.stopReason === 'pause_turn') this.paused.add(prompt.chain.hash);
    const envelope = { id: `msg_${outgoing.id}`, model: params.model, usage: visit.usage };
    if (params.stream) {
      // Without its last event, a broken stream's last block is left open.
      const events = contentEvents(envelope, output).slice(0, reply.stream ? -1 : undefined);
      if (!reply.streamMs) outgoing.send(events);
      else bill(await outgoing.spread(events, reply.streamMs));
    }
    if (reply.stream) await breakOff(reply, outgoing);
    else finish(envelope, output, params.stream, outgoing);
  }

  private admit(params: CreateParams, rules: ModelRules): Prompt {
    checkMaxTokens(params, rules);
    const prompt = readPrompt(params, rules);
    if (prompt.tokens > rules.contextWindow) {
      reject(`prompt is too long: ${prompt.tokens} tokens > ${rules.contextWindow} maximum`);
    }
    const isPrefill =
      params.messages.at(-1)?.role === 'assistant' && !this.paused.has(prompt.chain.hash);
    if (isPrefill && !rules.prefill) {
      reject(
        `${params.model} does not support assistant message prefill. ` +
          'The conversation must end with a user message.',
      );
    }
    return prompt;
  }

  private async ask(exchange: Exchange): Promise<Reply> {
    for (const responder of this.responders) {
      const reply = await responder(exchange);
      if (reply) return reply;
    }
    return reject('The mock model has no reply for this request. Start it with a scenario.');
  }
}

/** Waits, and returns how much of the wait the client stayed for, from 0 to 1. */
async function shareWaited(ms: number | undefined, signal: AbortSignal): Promise<number> {
  if (!ms) return 1;
  const from = Date.now();
  return sleep(ms, 1, { signal }).catch(() => Math.min(1, (Date.now() - from) / ms));
}

function finish(envelope: Envelope, output: Output, stream: boolean, outgoing: Outgoing): void {
  if (!stream) return outgoing.json(toMessage(envelope, output));
  outgoing.send(closingEvents(envelope, output));
  outgoing.end();
}

async function breakOff(reply: Reply, outgoing: Outgoing): Promise<void> {
  if (reply.stream === 'stall') await outgoing.untilClosed();
  else if (reply.stream === 'reset') await outgoing.reset();
  else if (reply.stream === 'error') outgoing.fail(new ApiError(529, reply));
  else outgoing.end();
}
