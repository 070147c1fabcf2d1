// Real calls, to show a wrong assumption about the API before a run does. The API reads a tool's
// schema alike for every model, so the schemas, which are long, go to the cheapest one that works.
import { type Allowance, type Tool, trial, type TrialJob, type TrialResult } from '@echelon/agent';
import { ANSWER_SCHEMAS, type Tier } from '@echelon/domain';
import type { Settings } from '@echelon/settings';
import { agentOptionsOf } from '@echelon/worker';
import { workspaceTools } from '@echelon/workspace';
import { Semaphore } from 'async-mutex';
import * as z from 'zod';
import { type Finding, skipped, warning } from './finding';
import { judgeTrial } from './verdict';

/** Few enough for the rate limits of a new account. */
const AT_ONCE = 4;
const SYSTEM = 'This is a quick test of the connection, not a task. Do just what is asked.';
const SUBMIT = 'Call submit now, with a made-up answer that is short and makes sense.';
const ROUND_TRIP = 'Call glob with the pattern "*". Once you have its result, call submit.';
const SMALLEST = z.object({ ok: z.boolean() });

type Target = Pick<TrialJob, 'model' | 'effort'>;
type Run = (job: Partial<TrialJob>) => Promise<TrialResult>;

export async function examineLive(
  settings: Settings,
  unusable: string[],
  journal: Allowance,
  signal: AbortSignal,
): Promise<Finding[]> {
  const slots = new Semaphore(AT_ONCE);
  const tryOn = (target: Target, job?: Partial<TrialJob>): Promise<TrialResult> =>
    slots.runExclusive(() =>
      trial(agentOptionsOf(settings), {
        ...{ system: [SYSTEM], brief: SUBMIT, tools: [], answer: { schema: SMALLEST } },
        ...{ maxTokens: 1024, maxTurns: 1, headers: { 'x-echelon-step': 'doctor' } },
        ...{ journal, signal, ...target, ...job },
      }),
    );

  const { tiers } = settings.config;
  const targets = new Map(
    tiers
      .flatMap(targetsOf)
      .filter(({ model }) => !unusable.includes(model.id))
      .map((target) => [nameOf(target), target]),
  );
  const tried = await Promise.all(
    [...targets].map(async ([name, target]) => ({ name, target, result: await tryOn(target) })),
  );
  const working = tried.filter(({ result }) => ['answered', 'unanswered'].includes(result.type));
  const hasStandIn = (name: string): boolean =>
    tiers
      .map((tier) => targetsOf(tier).map(nameOf))
      .every((names) => !names.includes(name) || working.some((one) => names.includes(one.name)));
  const models = tried.map(({ name, result }) => {
    const finding = judgeTrial(`model ${name}`, result);
    return result.type === 'unusable' && hasStandIn(name)
      ? warning(finding.check, `${finding.message} Meanwhile runs fail over to another model.`)
      : finding;
  });

  const [cheapest] = working
    .map(({ target }) => target.model)
    .sort((a, b) => a.price.output - b.price.output);
  if (!cheapest) return [...models, skipped('schemas', 'They need a model that works.')];
  const run: Run = (job) => tryOn({ model: cheapest }, job);
  const schemas = Object.entries(ANSWER_SCHEMAS).map((entry) => examineSchema(...entry, run));
  return [...models, ...(await Promise.all([examineTools(run), ...schemas]))];
}

async function examineSchema(name: string, schema: z.ZodType, run: Run): Promise<Finding> {
  // Plans are read while they stream, which takes a setting of its own.
  const onDraft = name.endsWith('plan') ? () => undefined : undefined;
  return judgeTrial(`schema ${name}`, await run({ answer: { schema }, onDraft, maxTokens: 4096 }));
}

/** An executor's tools, made harmless. Sending a result also sends the reply's thinking back. */
async function examineTools(run: Run): Promise<Finding> {
  const workspace = (): never => {
    throw new Error('A trial has no workspace.');
  };
  const used: string[] = [];
  const tools = workspaceTools({ workspace, writable: true, timeoutMs: 1000 }).map(
    (tool): Tool => ({
      ...tool,
      run: () => {
        used.push(tool.name);
        return Promise.resolve({ text: 'README.md', isError: false });
      },
    }),
  );
  const result = await run({ brief: ROUND_TRIP, tools, maxTurns: 2 });
  return result.type === 'answered' && used.length === 0
    ? warning('tools', 'The model called no tool, so no result was sent back. Try again.')
    : judgeTrial('tools', result);
}

function targetsOf({ models, effort }: Tier): Target[] {
  return models.map((model) => ({ model, effort }));
}

function nameOf({ model, effort }: Target): string {
  return effort ? `${model.id} (${effort})` : model.id;
}
