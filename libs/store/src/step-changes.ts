import { type Decided, type Service, serviceOf, type Step } from '@echelon/domain';
import type { Sql } from './database';
import { CHANNELS } from './notifications';

/** A message that tells a worker to claim a step. */
export interface Job {
  id: string;
  stepId: string;
  service: Service;
  tier: string | null;
  /** Null for at once. */
  dueAt: number | null;
}

/** How long a job has to reach its queue before the sweep looks for it. */
export const SWEEP_GRACE = "interval '3 seconds'";

/** Brings the step rows in line with a decision. `reported` are those whose outcomes it took. */
export async function recordSteps(
  sql: Sql,
  { run, events, tasks }: Decided,
  reported: string[],
): Promise<Job[]> {
  const aborted = events.flatMap((event) =>
    event.type === 'step.ended' && event.outcome === 'aborted' ? [event.stepId] : [],
  );
  const closed = [...aborted, ...reported.filter((id) => !run.steps.has(id))];
  const delayed = reported
    .flatMap((id) => run.steps.get(id) ?? [])
    .map((step) => jobFor(step, `${step.id}-${run.seq}`));
  const opened = tasks.map((task) => jobFor(task, task.id));

  await sql(
    `WITH opened AS (
       INSERT INTO steps (id, job_id, run_id, service, tier, task, sweep_at)
       SELECT id, id, $1, service, tier, task, now() + ${SWEEP_GRACE}
       FROM unnest($2::text[], $3::text[], $4::text[], $5::json[]) AS new (id, service, tier, task)
     ), closed AS (
       UPDATE steps SET state = 'closed', task = NULL, outcome = NULL, draft = NULL, lease_until = NULL
       WHERE id = ANY($6)
     ), delayed AS (
       UPDATE steps SET state = 'open', outcome = NULL, job_id = job.id,
         sweep_at = to_timestamp(due_at / 1000) + ${SWEEP_GRACE}
       FROM unnest($7::text[], $8::text[], $9::float8[]) AS job (step_id, id, due_at)
       WHERE steps.id = job.step_id
     )
     SELECT pg_notify('${CHANNELS.abort}', id) FROM unnest($10::text[]) AS id`,
    [
      run.id,
      opened.map((job) => job.stepId),
      opened.map((job) => job.service),
      opened.map((job) => job.tier),
      tasks.map((task) => JSON.stringify(task)),
      closed,
      delayed.map((job) => job.stepId),
      delayed.map((job) => job.id),
      delayed.map((job) => job.dueAt),
      aborted,
    ],
  );
  return [...opened, ...delayed];
}

function jobFor({ id: stepId, kind, tier, delay }: Step, id: string): Job {
  return { id, stepId, service: serviceOf(kind), tier, dueAt: delay?.until ?? null };
}
