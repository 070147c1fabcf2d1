import { randomUUID } from 'node:crypto';
import { toNanos } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import {
  isOutage,
  type Job,
  Ledger,
  outlastOutage,
  Pulse,
  Runs,
  Steps,
  Waits,
} from '@echelon/store';
import { countModelCall, log, Queues, repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { QueueOrder } from '../board/queue-order';
import { Coordinator } from './coordinator';

const SWEEP_MS = 1000;
const STEPS_IN_A_SWEEP = 200;
/** A run that a frozen gateway has locked must not hold up the others. */
const RUNS_AT_ONCE = 6;

/** Picks up whatever a lost job or a dead process dropped. PostgreSQL alone says what that is. */
@Injectable()
export class Sweep implements OnModuleInit, OnModuleDestroy {
  private stops: (() => Promise<void>)[] = [];

  constructor(
    private readonly runs: Runs,
    private readonly steps: Steps,
    private readonly waits: Waits,
    private readonly ledger: Ledger,
    private readonly pulse: Pulse,
    private readonly queues: Queues,
    private readonly order: QueueOrder,
    private readonly coordinator: Coordinator,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    const { dayUsd } = this.settings.config.ceilings;
    await outlastOutage(() => this.ledger.setDayCeiling(dayUsd === null ? null : toNanos(dayUsd)));
    // Apart, so that an unreachable queue does not hold up the others.
    this.stops = [
      repeat('keep the pulse', SWEEP_MS, () => this.pulse.tick()),
      repeat('settle abandoned model calls', SWEEP_MS, () => this.settleAbandoned()),
      repeat('apply outcomes', SWEEP_MS, () => this.applyOutcomes()),
      repeat('resend jobs', SWEEP_MS, () => this.resendJobs()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
  }

  private async settleAbandoned(): Promise<void> {
    for (const call of await this.ledger.settleAbandoned()) countModelCall(call);
  }

  private async applyOutcomes(): Promise<void> {
    const due = (await this.runs.needingDecision()).values();
    const takeTurns = async (): Promise<void> => {
      for (const run of due) {
        await this.coordinator.applyOutcomes(run).catch((err: unknown) => {
          if (!isOutage(err)) log.error({ err, run }, 'Could not apply outcomes.');
        });
      }
    };
    await Promise.all(Array.from({ length: RUNS_AT_ONCE }, takeTurns));
  }

  private async resendJobs(): Promise<void> {
    // After a lapse every lease looks lost, until the first tick has spared them.
    await this.pulse.tick();
    const jobs = await this.order.jobsOf(await this.steps.unheld(STEPS_IN_A_SWEEP));
    const waiting = await this.queues.waitingAmong(jobs);
    // First, or a run could end with its lost model call still uncharged.
    if (jobs.some(({ id }) => !waiting.has(id))) await this.settleAbandoned();
    for (const job of jobs) {
      if (job.tier !== null && !this.settings.config.ladder.tiers.includes(job.tier)) {
        await this.haltForTier(job);
      } else if (waiting.has(job.id)) {
        if (!this.queues.hasPlaced(job)) await this.queues.move(job);
      } else {
        // A dead worker's job still counts as active, and BullMQ would ignore its id.
        const resent = { ...job, id: `${job.stepId}-${randomUUID()}` };
        await this.steps.replaceJob(resent);
        this.queues.enqueue([resent]);
      }
    }
  }

  // No worker takes from the queue of a tier that has left the config.
  private async haltForTier({ stepId, tier }: Job): Promise<void> {
    const reason = `The run needs the tier "${tier}", which the config no longer has. Add it back.`;
    await this.waits.halt(stepId, reason);
  }
}
