import { countTurns, type Journal, type Reservation } from '@echelon/agent';
import type { Account, Charge, ReservationRequest, Setback } from '@echelon/domain';
import {
  type Lease,
  LeaseLostError,
  Ledger,
  ModelLimits,
  Notifications,
  outlastOutage,
  type Settled,
  type TranscriptEntry,
  Transcripts,
  Waits,
} from '@echelon/store';
import { Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { countModelCall } from '../metrics';
import { ModelLine } from './model-line';

const BUDGET_POLL_MS = 1000;
/** After this long in line for money, a step gives its worker to some other run. */
const BUDGET_PATIENCE_MS = 10_000;

@Injectable()
export class JournalStores {
  constructor(
    readonly ledger: Ledger,
    readonly transcripts: Transcripts,
    readonly notifications: Notifications,
    readonly limits: ModelLimits,
    readonly waits: Waits,
  ) {}
}

/** One holder's access to a conversation and to its run's money. */
export class StepJournal implements Journal {
  /** What to report if the agent gives up for want of money. */
  refusal: Setback = { type: 'stopped' };
  /** Whether a reply has been stored under this lease. */
  progressed = false;
  /** Resolves when the model call in flight, if any, has been settled. */
  settled = Promise.resolve();
  private markSettled?: () => void;
  private position = 0;
  /** Whether the call in flight is under a limit, which its reply would ease. */
  private isLimited = false;

  constructor(
    private readonly lease: Lease,
    private readonly conversation: string,
    private readonly stores: JournalStores,
    private readonly log: Logger,
  ) {}

  async load(): Promise<unknown[]> {
    const entries = await this.stores.transcripts.load(this.lease.runId, this.conversation);
    this.position = entries.length;
    return entries;
  }

  async append(entry: unknown): Promise<void> {
    const added = this.placed(entry);
    const store = (): Promise<boolean> => this.stores.transcripts.append(this.lease, added);
    if (!(await outlastOutage(store))) throw new LeaseLostError(this.lease.stepId);
  }

  async reserve(request: ReservationRequest, signal: AbortSignal): Promise<Reservation | null> {
    const { ledger, notifications } = this.stores;
    const line = new ModelLine(this.lease, request.model, this.stores, this.log);
    let budgetUntil: number | undefined;
    for (;;) {
      signal.throwIfAborted();
      const reserved = await ledger.reserve(this.lease, request);
      if (reserved.type === 'blocked' || reserved.type === 'full') {
        const setback = await line.wait(reserved, this.progressed);
        if (!setback) continue;
        this.refusal = setback;
        return null;
      }
      if (reserved.type === 'grant') {
        this.settled = new Promise((resolve) => (this.markSettled = resolve));
      }
      await line.leave();
      switch (reserved.type) {
        case 'grant':
          this.blame(reserved.loweredBy, request);
          this.isLimited = reserved.isLimited;
          return reserved;
        case 'wait':
          if (Date.now() > (budgetUntil ??= Date.now() + BUDGET_PATIENCE_MS)) {
            this.refusal = { type: 'crowded' };
            return null;
          }
          await notifications.next('spend', this.lease.runId, BUDGET_POLL_MS);
          break;
        default:
          this.blame(reserved.type === 'refuse' ? reserved.account : null, request);
          return null;
      }
    }
  }

  rateLimited({ id }: Reservation, retryAfterMs: number | null): Promise<void> {
    return this.stores.limits.refused(id, retryAfterMs).catch(this.warnOfLimit);
  }

  async settle({ id }: Reservation, charge: Charge | null, entry?: unknown): Promise<void> {
    const { ledger } = this.stores;
    const count = (call: Settled | null): void =>
      void (call && countModelCall(call, charge?.usage));
    try {
      if (entry === undefined) return count(await outlastOutage(() => ledger.settle(id, charge)));
      const reply = this.placed(entry);
      const { call, isStored } = await outlastOutage(() =>
        ledger.settleReply(id, charge, this.lease, reply),
      );
      count(call);
      if (!isStored) throw new LeaseLostError(this.lease.stepId);
      this.progressed = true;
      if (this.isLimited) await this.stores.limits.replied(id).catch(this.warnOfLimit);
    } finally {
      this.markSettled?.();
    }
  }

  /** Takes the entry's position once, so that storing it can be tried again. */
  private placed(entry: unknown): TranscriptEntry {
    const { conversation } = this;
    return { conversation, position: this.position++, entry, turns: countTurns(entry) };
  }

  private blame(account: Account | null, { worstNanos }: ReservationRequest): void {
    this.refusal = account
      ? { type: 'over-budget', cause: account.cause, limitNanos: account.limitNanos, worstNanos }
      : { type: 'stopped' };
  }

  /** The next call will tell the fleet as much, so no step fails for it. */
  private readonly warnOfLimit = (err: unknown): void =>
    this.log.warn({ err }, "Could not update a model's limit.");
}
