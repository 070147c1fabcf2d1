// Who has the slots at this moment. It is shown, and no rule reads it.
import * as z from 'zod';
import { nodeOf, ROOT, type Run } from '../run/state';
import { RUN_STATUSES } from '../run/status';
import { type Board, unheldOf } from './board';
import { concurrencyOf } from './measures';
import { queueOf } from './order';
import type { StepProgress } from './stalls';

const busy = z.int().describe('Steps that a worker has.');
const queued = z.int().describe('Steps that wait for one.');

export const usageSchema = z.object({
  queues: z.array(z.object({ queue: z.string(), slots: z.int(), busy, queued })),
  runs: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        status: z.enum(RUN_STATUSES),
        priority: z.string().nullable(),
        rank: z.int().nullable().describe('From 0. Null if it serves no current priority.'),
        busy,
        queued,
        ready: z.int().describe('Leaves that only its concurrency keeps back.'),
        concurrency: z.int(),
        isLent: z.boolean().describe('A beat has raised its concurrency.'),
        questions: z
          .int()
          .describe('Findings that a person has been asked about, and has not answered.'),
        holds: z.array(z.object({ behind: z.string(), nodeIds: z.array(z.string()) })),
      }),
    )
    .describe('Those that have not ended, by rank and then by age.'),
});
export type SlotUsage = z.infer<typeof usageSchema>;

export function usageOf(
  board: Board,
  runs: readonly Run[],
  progress: readonly StepProgress[],
): SlotUsage {
  const isHeld = new Map(progress.map((each) => [each.stepId, each.isHeld]));
  const count = (steps: { id: string }[]): { busy: number; queued: number } => ({
    busy: steps.filter(({ id }) => isHeld.get(id) === true).length,
    queued: steps.filter(({ id }) => isHeld.get(id) === false).length,
  });
  const steps = runs.flatMap((run) => [...run.steps.values()]);
  const names = new Set([...Object.keys(board.slots), ...steps.map(queueOf)]);
  const byId = new Map(runs.map((run) => [run.id, run]));

  return {
    queues: [...names].sort().map((queue) => ({
      ...{ queue, slots: board.slots[queue] ?? 0 },
      ...count(steps.filter((step) => queueOf(step) === queue)),
    })),
    runs: board.runs.flatMap((each) => {
      const { id, status, priority, rank, holds, lent } = each;
      const run = byId.get(id);
      if (!run) return [];
      return {
        ...{ id, title: nodeOf(run, ROOT).title, status, priority, rank },
        ...count([...run.steps.values()]),
        ...{ ready: unheldOf(each).length, concurrency: concurrencyOf(run) },
        ...{ isLent: lent !== null, questions: each.raised.length, holds },
      };
    }),
  };
}
