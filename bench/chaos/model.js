// The mock model, which plays the scenario slowly, signs each reply, and breaks some streams.
import { Dice } from './dice.js';
import { product } from '../support/product.js';
import { SCENARIO } from './scenario.js';

const { followScenario, parseCreateParams, parseScenario, startMockModel, toNanos } = product;
const BROKEN_SHARE = 0.08;
export const BREAKS = ['stall', 'reset', 'close', 'error'];

export class Model {
  /** Each with its run, its turn, when it was asked for, and the mark that its reply carries. */
  purchases = [];
  /** The seed of each run that is to be disturbed, by its id. */
  seeds = new Map();
  script = followScenario(parseScenario(SCENARIO));

  async start() {
    this.mock = await startMockModel({ reply: (request) => this.reply(request) });
  }

  purchasesOf(runId) {
    return this.purchases.filter(({ run }) => run === runId);
  }

  billedNanos(runId) {
    const calls = this.mock.calls.filter(({ run }) => run === runId);
    return calls.reduce((nanos, { costUsd }) => nanos + toNanos(costUsd), 0);
  }

  reply(request) {
    const { run, node, step, version, attempt, risk, body } = request;
    const turn = `${step} ${node} v${version} a${attempt} r${risk} m${body.messages.length}`;
    const tries = this.purchasesOf(run).filter((earlier) => earlier.turn === turn).length;
    const purchase = { run, turn, at: Date.now(), mark: `[reply ${this.purchases.length}]` };
    this.purchases.push(purchase);

    const scripted = this.script({ request, params: parseCreateParams(body) });
    const reply = { content: [{ type: 'text', text: purchase.mark }, ...scripted.content] };
    if (!this.seeds.has(run)) return reply;

    const dice = new Dice(this.seeds.get(run), turn, tries);
    if (dice.between(0, 1) < BROKEN_SHARE) purchase.broken = dice.pick(BREAKS);
    return { ...reply, latencyMs: dice.between(0, 600), stream: purchase.broken };
  }
}
