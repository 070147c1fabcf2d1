import { type Decided, jobPriorities, type Service, serviceOf, type Step } from '@echelon/domain';
import type { Sql } from '../database/database';
import { CHANNELS } from '../database/notifications';

/** A message that tells a worker to claim a step. */
export interface Job {
  id: string;
  stepId: string;
  service: Service;
  tier: string | null;
  /** Null for at once. */
  dueAt: number | null;
  /** Its place in the queue. */
  priority: number;
  /** It is in its queue already, and only its place has changed. */
  isMoved?: boolean;
}

/** An open step that nobody holds, and the job that was last sent for it. */
export type UnheldStep = Pick<Job, 'id' | 'stepId' | 'service' | 'tier'> & { runId: string };

export const UNHELD = "state = 'open' AND (lease_until IS NULL OR lease_until < now())";

/** How long a step has been there for the taking: since it was due, or since its holder was lost. */
export const WAITED_SECONDS = `greatest(0, extract(epoch FROM
  now() - greatest(ready_at, CASE WHEN lease_until < now() THEN lease_until END)))::float8`;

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

  const [row] = await sql<{ behind: Record<string, string> | null }>(
    `WITH opened AS (
       INSERT INTO steps (id, job_id, run_id, service, tier, task, sweep_at)
       SELECT id, id, $1, service, tier, task, now() + ${SWEEP_GRACE}
       FROM unnest($2::text[], $3::text[], $4::text[], $5::json[]) AS new (id, service, tier, task)
     ), closed AS (
       UPDATE steps SET state = 'closed', task = NULL, outcome = NULL, draft = NULL, lease_until = NULL
       WHERE id = ANY($6) RETURNING service, tier
     ), delayed AS (
       UPDATE steps SET state = 'open', outcome = NULL, job_id = job.id,
         ready_at = greatest(now(), to_timestamp(due_at / 1000)),
         sweep_at = to_timestamp(due_at / 1000) + ${SWEEP_GRACE}
       FROM unnest($7::text[], $8::text[], $9::float8[]) AS job (step_id, id, due_at)
       WHERE steps.id = job.step_id
     )
     SELECT (
       SELECT json_object_agg(id, job_id) FROM steps WHERE run_id = $1 AND ${UNHELD} AND EXISTS (
         SELECT FROM closed WHERE (service, tier) IS NOT DISTINCT FROM (steps.service, steps.tier)
       )
     ) AS behind, (SELECT count(pg_notify('${CHANNELS.abort}', id)) FROM unnest($10::text[]) AS id)`,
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

  // Each step that closes lets one move up at once. The sweep moves the rest, further back.
  const moved = [...run.steps.values()]
    .flatMap((step) => {
      const id = row?.behind?.[step.id];
      return id === undefined ? [] : { ...jobFor(step, id), isMoved: true };
    })
    .slice(0, closed.length);
  const numbers = jobPriorities(run, run.measures.rank);
  return [...moved, ...opened, ...delayed].flatMap((job) => {
    const priority = numbers.get(job.stepId);
    return priority === undefined ? [] : { ...job, priority };
  });
}

function jobFor({ id: stepId, kind, tier, delay }: Step, id: string): Omit<Job, 'priority'> {
  return { id, stepId, service: serviceOf(kind), tier, dueAt: delay?.until ?? null };
}
