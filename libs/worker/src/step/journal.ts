import {
  type Charge,
  countTurns,
  type Journal,
  type Reservation,
  type ReservationRequest,
} from '@echelon/agent';
import type { Account, Setback } from '@echelon/domain';
import {
  Database,
  type Lease,
  LeaseLostError,
  Ledger,
  Notifications,
  type Sql,
  Transcripts,
} from '@echelon/store';
import { Injectable } from '@nestjs/common';

const BUDGET_POLL_MS = 1000;
/** After this long in line for money, a step gives its worker to some other run. */
const BUDGET_PATIENCE_MS = 10_000;

@Injectable()
export class JournalStores {
  constructor(
    readonly database: Database,
    readonly ledger: Ledger,
    readonly transcripts: Transcripts,
    readonly notifications: Notifications,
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

  constructor(
    private readonly lease: Lease,
    private readonly conversation: string,
    private readonly stores: JournalStores,
  ) {}

  async load(): Promise<unknown[]> {
    const entries = await this.stores.transcripts.load(this.lease.runId, this.conversation);
    this.position = entries.length;
    return entries;
  }

  async append(entry: unknown): Promise<void> {
    if (!(await this.store(entry))) throw new LeaseLostError(this.lease.stepId);
  }

  async reserve(request: ReservationRequest, signal: AbortSignal): Promise<Reservation | null> {
    const until = Date.now() + BUDGET_PATIENCE_MS;
    for (;;) {
      signal.throwIfAborted();
      const reserved = await this.stores.ledger.reserve(this.lease, request);
      switch (reserved.type) {
        case 'grant':
          this.blame(reserved.loweredBy);
          this.settled = new Promise((resolve) => (this.markSettled = resolve));
          return reserved;
        case 'wait':
          if (Date.now() > until) {
            this.refusal = { type: 'crowded' };
            return null;
          }
          await this.nextSpend();
          break;
        default:
          this.blame(reserved.type === 'refuse' ? reserved.account : null);
          return null;
      }
    }
  }

  async settle({ id }: Reservation, charge: Charge | null, entry?: unknown): Promise<void> {
    const { database, ledger } = this.stores;
    try {
      if (entry === undefined) return await ledger.settle(id, charge);
      // The charge stands even if the lease is lost: the provider has billed it.
      const stored = await database.transaction(async (sql) => {
        await ledger.settle(id, charge, sql);
        return this.store(entry, sql);
      });
      if (!stored) throw new LeaseLostError(this.lease.stepId);
      this.progressed = true;
    } finally {
      this.markSettled?.();
    }
  }

  private store(entry: unknown, sql?: Sql): Promise<boolean> {
    const { conversation } = this;
    return this.stores.transcripts.append(
      this.lease,
      { conversation, position: this.position++, entry, turns: countTurns(entry) },
      sql,
    );
  }

  private blame(account: Account | null): void {
    this.refusal = account
      ? { type: 'over-budget', cause: account.cause, limitNanos: account.limitNanos }
      : { type: 'stopped' };
  }

  private nextSpend(): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        stopListening();
        resolve();
      };
      const timer = setTimeout(wake, BUDGET_POLL_MS);
      const stopListening = this.stores.notifications.on('spend', this.lease.runId, wake);
    });
  }
}
