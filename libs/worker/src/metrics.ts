// What this process has done since it started. Every label has few values: none names a run.
import { PLAIN, serviceOf, type Task, toUsd, type Usage } from '@echelon/domain';
import type { Settled } from '@echelon/store';
import { Counter, Histogram, Registry } from 'prom-client';

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const registry = new Registry();
const registers = [registry];
const sources: (() => Promise<Registry>)[] = [];
const buckets = [0.1, 0.5, 2, 5, 15, 30, 60, 120, 300, 900, 3600];

const waitSeconds = new Histogram({
  name: 'echelon_step_wait_seconds',
  help: 'How long a step waited for a worker.',
  labelNames: ['service', 'tier'],
  ...{ buckets, registers },
});
const stepSeconds = new Histogram({
  name: 'echelon_step_seconds',
  help: 'How long a worker held a step.',
  labelNames: ['service', 'tier', 'kind'],
  ...{ buckets, registers },
});
const steps = new Counter({
  name: 'echelon_steps_total',
  help: 'Steps that a worker has let go of.',
  labelNames: ['service', 'tier', 'outcome'],
  registers,
});
const spend = new Counter({
  name: 'echelon_spend_usd_total',
  help: 'Dollars charged. A call whose end is unknown is unconfirmed, at its reservation.',
  labelNames: ['tier', 'model', 'state'],
  registers,
});
const tokens = new Counter({
  name: 'echelon_tokens_total',
  help: 'Tokens that the provider reported. The input type leaves out both cache types.',
  labelNames: ['tier', 'model', 'type'],
  registers,
});

export function countWait(task: Task, seconds: number): void {
  waitSeconds.observe(queueOf(task), seconds);
}

export function countStep(task: Task, outcome: string, seconds: number): void {
  stepSeconds.observe({ ...queueOf(task), kind: task.kind }, seconds);
  steps.inc({ ...queueOf(task), outcome });
}

export function countModelCall(call: Settled, usage?: Usage): void {
  const labels = { tier: call.tier ?? PLAIN, model: call.model };
  spend.inc({ ...labels, state: usage ? 'confirmed' : 'unconfirmed' }, toUsd(call.nanos));
  if (!usage) return;
  tokens.inc({ ...labels, type: 'input' }, usage.inputTokens);
  tokens.inc({ ...labels, type: 'cache_write' }, usage.cacheWriteTokens);
  tokens.inc({ ...labels, type: 'cache_read' }, usage.cacheReadTokens);
  tokens.inc({ ...labels, type: 'output' }, usage.outputTokens);
}

/** For figures that are read afresh at each scrape. */
export function addMetrics(source: () => Promise<Registry>): void {
  sources.push(source);
}

export async function scrapeMetrics(): Promise<string> {
  const fresh = await Promise.all(sources.map((source) => source()));
  return Registry.merge([...fresh, registry]).metrics();
}

function queueOf({ kind, tier }: Task): { service: string; tier: string } {
  return { service: serviceOf(kind), tier: tier ?? PLAIN };
}
