// The coordinator routes and never does the work. For each input it locks the run, asks the domain,
// and writes the events and steps in one transaction. A crash before the commit leaves no trace, and
// after it leaves only jobs unsent, which the sweep sends.
import {
  type Account,
  type BudgetChange,
  type Command,
  decide,
  type Decided,
  type Input,
  isWarnedOfDay,
  LAPSE_MS,
  type Refusal,
  type Run,
  runStatus,
  toNanos,
  wakeAt,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import {
  Calls,
  Database,
  type Job,
  Ledger,
  Pulse,
  type RunRequestKey,
  Runs,
  type Sql,
  Steps,
  type Totals,
} from '@echelon/store';
import { KeyedMutex, log, PROGRESS, Queues } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Webhooks } from '../webhooks/webhooks';
import { RunCache } from './run-cache';

const PRUNED: Refusal = { refused: 'not-found', message: 'The run has just been pruned.' };

@Injectable()
export class Coordinator {
  /** By run. Waiting here, and not on the row lock, keeps connections free. */
  private readonly turns = new KeyedMutex();
  /** Turns of `applyOutcomes` that have not started, and so can serve later callers too. */
  private readonly waiting = new Map<string, Promise<unknown>>();

  constructor(
    private readonly database: Database,
    private readonly runs: Runs,
    private readonly steps: Steps,
    private readonly ledger: Ledger,
    private readonly pulse: Pulse,
    private readonly cache: RunCache,
    private readonly queues: Queues,
    private readonly settings: Settings,
    private readonly calls: Calls,
    private readonly webhooks: Webhooks,
  ) {}

  /** False if another run has taken the idempotency key. */
  async create(decided: Decided, request: RunRequestKey): Promise<boolean> {
    const jobs = await this.runs.create(decided, request);
    if (jobs) this.afterCommit(null, decided.run, jobs);
    return jobs !== null;
  }

  /** With no actor, it is Echelon's own. */
  command(runId: string, command: Command, actor: string | undefined): Promise<Refusal | null> {
    return this.turns.runExclusive(runId, () => this.take(runId, false, () => command, actor));
  }

  changeBudget(runId: string, change: BudgetChange, actor: string): Promise<Refusal | null> {
    const { ceilings } = this.settings.config;
    return this.turns.runExclusive(runId, () =>
      this.take(
        runId,
        true,
        (_, { spentNanos, reservedNanos }) => ({
          ...{ type: 'budget', change, ceilings },
          committedNanos: spentNanos + reservedNanos,
        }),
        actor,
      ),
    );
  }

  /** Applies every outcome that has been reported, and the passing of time. */
  async applyOutcomes(runId: string): Promise<void> {
    let turn = this.waiting.get(runId);
    if (!turn) {
      turn = this.turns.runExclusive(runId, () => {
        this.waiting.delete(runId);
        return this.take(runId, false, async (sql) => ({
          type: 'reports',
          reports: await this.steps.reports(sql, runId),
        }));
      });
      this.waiting.set(runId, turn);
    }
    await turn;
  }

  private async take(
    runId: string,
    freezeSpend: boolean,
    inputFrom: (sql: Sql, totals: Totals) => Input | Promise<Input>,
    actor?: string,
  ): Promise<Refusal | null> {
    const result = await this.database.transaction(async (sql) => {
      const locked = await this.runs.lock(sql, runId);
      if (!locked) return PRUNED;
      const { seq, priorities } = locked;
      const before = await this.cache.load(runId, { sql, seq });
      const totals = await this.ledger.totals(runId, sql, freezeSpend);
      const input = await inputFrom(sql, totals);
      const confidence = await this.confidenceFor(input, sql);
      const day = await this.dayFor(before, sql);
      const now = Date.now();
      const lapses = now - before.at < LAPSE_MS ? [] : await this.pulse.lapsesSince(sql, before.at);

      const decided = decide(before, input, {
        now,
        lapses,
        spentNanos: totals.spentNanos,
        priorities,
        confidence,
        day,
        actor,
      });
      if ('refused' in decided) return decided;
      if (decided.events.length === 0) return null;
      const reported = input.type === 'reports' ? input.reports.map(({ stepId }) => stepId) : [];
      const jobs = await this.runs.record(sql, decided, totals.spentNanos, reported);
      const deliveries = await this.webhooks.record(sql, decided, totals.spentNanos);
      return { before, after: decided.run, jobs, deliveries };
    });
    if (result === null || 'refused' in result) return result;
    this.afterCommit(result.before, result.after, result.jobs);
    this.queues.enqueueWebhooks(result.deliveries);
    return null;
  }

  private async confidenceFor(input: Input, sql: Sql): Promise<number | undefined> {
    const reports = input.type === 'reports' ? input.reports : [];
    if (!reports.some(({ outcome }) => outcome.type === 'assessed')) return undefined;
    return (await this.calls.audit(sql)).confidence;
  }

  /** It sums the whole day's ledger, and serves only the warning. */
  private async dayFor(run: Run, sql: Sql): Promise<Account | undefined> {
    const { dayUsd } = this.settings.config.ceilings;
    if (dayUsd === null || isWarnedOfDay(run, Date.now())) return undefined;
    return this.ledger.day(sql, toNanos(dayUsd));
  }

  private afterCommit(before: Run | null, after: Run, jobs: Job[]): void {
    this.cache.keep(after);
    this.queues.enqueue(jobs);
    const status = runStatus(after);
    if (status !== (before && runStatus(before)))
      log[PROGRESS]({ run: after.id, status }, 'A run has a new status.');
    const dueAt = wakeAt(after);
    if (dueAt !== null && dueAt !== (before && wakeAt(before)))
      this.queues.announce(after.id, dueAt);
  }
}
