import { jobPriorities, rankOf } from '@echelon/domain';
import { type Job, Priorities, Steps, type UnheldStep } from '@echelon/store';
import { log, Queues } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { RunCache } from '../coordinator/run-cache';

/** Gives steps that are queued already the places that they would get now. */
@Injectable()
export class QueueOrder {
  constructor(
    private readonly priorities: Priorities,
    private readonly steps: Steps,
    private readonly cache: RunCache,
    private readonly queues: Queues,
  ) {}

  /** Leaves out a step that has closed meanwhile. */
  async jobsOf(steps: UnheldStep[]): Promise<Job[]> {
    if (steps.length === 0) return [];
    const list = await this.priorities.list();
    const numbers = new Map<string, number>();
    for (const runId of new Set(steps.map((step) => step.runId))) {
      const run = await this.cache.load(runId);
      // The run's own rank can lag: the list may have changed during its import, or just before a crash.
      const rank = rankOf(run.options.priority, list);
      for (const [stepId, priority] of jobPriorities(run, rank)) numbers.set(stepId, priority);
    }
    return steps.flatMap((step) => {
      const priority = numbers.get(step.stepId);
      return priority === undefined ? [] : { ...step, dueAt: null, priority };
    });
  }

  /** After a change of rank, of one run or of all. The sweep makes up for a queue that is down. */
  async reorder(runId: string | null = null): Promise<void> {
    const jobs = await this.jobsOf(await this.steps.queued(runId));
    try {
      // The first in line move first, so that a worker that is free meanwhile takes one of those.
      for (const job of jobs.sort((a, b) => a.priority - b.priority)) await this.queues.move(job);
    } catch (err) {
      log.warn({ err }, 'Could not reorder the queues. The sweep will.');
    }
  }
}
