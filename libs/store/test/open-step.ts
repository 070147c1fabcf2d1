import { randomUUID } from 'node:crypto';
import { configSchema, createRun, NO_PROJECT, runInputSchema } from '@echelon/domain';
import { Runs } from '../src';

/** Makes a run, and gives the id of its first step, which is the planner's on the first tier. */
export async function openStep(database, limitNanos = 1000) {
  const { prompt, ...options } = runInputSchema.parse({ prompt: 'Go.' });
  const { ladder } = configSchema.parse({});
  const spec = {
    id: randomUUID(),
    prompt,
    repo: '/r',
    isLocal: true,
    ref: null,
    base: 'b',
    notices: [],
    project: NO_PROJECT,
    options,
    ladder,
  };
  const decided = createRun(spec, { usd: limitNanos / 1e9, minutes: null }, { now: Date.now() });
  const [job] = await new Runs(database).create(decided, { idempotencyKey: null, requestHash: '' });
  return job.stepId;
}
