import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Outcome, serviceOf } from '@echelon/domain';
import {
  type Claim,
  type Lease,
  LEASE_MS,
  LeaseLostError,
  Notifications,
  outlastOutage,
  Steps,
} from '@echelon/store';
import { ChangeConflictError, SetupFailedError } from '@echelon/workspace';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Fitness } from '../fitness';
import { PROGRESS } from '../log';
import { countStep, countWait } from '../metrics';
import { Queues } from '../queues/queues';
import { repeat } from '../repeat';
import { StepContext, Toolbox } from './context';
import type { StepHandler } from './handler';
import { hindranceBehind } from './hindrance';
import { SecretKeyError } from './projects';

/** Takes a step from its claim to its reported outcome, and keeps its lease alive meanwhile. */
@Injectable()
export class StepRunner implements OnApplicationShutdown {
  private readonly held = new Map<Lease, StepContext>();
  private readonly stopHeartbeat = repeat('renew leases', LEASE_MS / 4, () => this.renew());
  private draining = false;

  constructor(
    private readonly steps: Steps,
    private readonly queues: Queues,
    private readonly notifications: Notifications,
    private readonly toolbox: Toolbox,
    private readonly fitness: Fitness,
  ) {}

  get isDraining(): boolean {
    return this.draining;
  }

  async run(claim: Claim, handlers: StepHandler[], takenBecause: string): Promise<void> {
    const { lease } = claim;
    const step = new StepContext(claim.task, lease, this.toolbox);
    const stopListening = this.notifications.on('abort', lease.stepId, () => step.abort());
    this.held.set(lease, step);
    try {
      const outcome = await this.observed(claim, step, handlers);
      if (outcome.type === 'halted' || outcome.type === 'hindered') this.fitness.doubt();
      const isReported = await outlastOutage(() => this.steps.report(lease, outcome, takenBecause));
      if (isReported) this.queues.announce(lease.runId);
    } finally {
      this.held.delete(lease);
      stopListening();
      await step.release();
    }
  }

  /** Takes no more steps, and hands on each one that it holds once its turn in hand is stored. */
  drain(limitMs: number): void {
    this.draining = true;
    for (const step of this.held.values()) void step.betweenCalls().then(() => step.abort());
    void sleep(limitMs, undefined, { ref: false }).then(() => {
      for (const step of this.held.values()) step.abort();
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.stopHeartbeat();
  }

  private async observed(
    claim: Claim,
    step: StepContext,
    handlers: StepHandler[],
  ): Promise<Outcome> {
    const { task, lease, waitedSeconds } = claim;
    const worker = this.fitness.idOf(serviceOf(task.kind));
    countWait(task, waitedSeconds);
    const waitedMs = Math.round(waitedSeconds * 1000);
    step.log[PROGRESS]({ worker, epoch: lease.epoch, waitedMs }, 'A step began.');
    const began = performance.now();
    const outcome = await this.outcomeOf(claim, step, handlers);
    const tookMs = Math.round(performance.now() - began);
    countStep(task, outcome.type, tookMs / 1000);
    step.log[PROGRESS]({ worker, outcome: outcome.type, tookMs }, 'A step ended.');
    return outcome;
  }

  private async outcomeOf(
    claim: Claim,
    step: StepContext,
    handlers: StepHandler[],
  ): Promise<Outcome> {
    if (claim.runIsPaused || this.draining) return { type: 'stopped' };
    const { kind } = claim.task;
    try {
      const handler = handlers.find((candidate) => candidate.kind === kind);
      if (!handler) throw new Error(`This worker cannot do ${kind} steps. Upgrade it.`);
      return await handler.handle(step);
    } catch (err) {
      if (step.signal.aborted || err instanceof LeaseLostError) return { type: 'stopped' };
      const hindrance = await hindranceBehind(err, this.toolbox.settings.dataDir);
      if (hindrance) return { type: 'hindered', reason: hindrance };
      if (err instanceof SecretKeyError) return { type: 'halted', reason: err.message };
      if (err instanceof SetupFailedError) return { type: 'errored', reason: err.message };
      if (err instanceof ChangeConflictError) {
        return { type: 'conflicted', change: err.change, reason: err.message };
      }
      step.log.error({ err }, `A ${kind} step broke down.`);
      return { type: 'errored', reason: messageOf(err).slice(0, 2000) };
    }
  }

  private async renew(): Promise<void> {
    if (this.held.size === 0) return;
    for (const lost of await this.steps.renew([...this.held.keys()])) this.held.get(lost)?.abort();
  }
}
