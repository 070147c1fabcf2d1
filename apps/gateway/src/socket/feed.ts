import type { ClientMessages, ServerMessages } from '@echelon/domain';
import {
  isOutage,
  type Ledger,
  type Notifications,
  type Runs,
  type Steps,
  type Waits,
} from '@echelon/store';
import { log } from '@echelon/worker';
import type { Socket } from 'socket.io';
import type { Outlet } from './outlet';

export type RunSocket = Socket<ClientMessages, ServerMessages>;

const POLL_MS = 5000;
const TURNS_MS = 250;
/** Spend and waits change with every call and step, and nobody needs each change. */
const GAUGES_MS = 100;

/**
 * Sends one run's events to one socket. It reads the log from its own cursor and notifications only
 * wake it, so no race between gateways can lose, repeat or reorder an event.
 */
export class Feed {
  private readonly stops: (() => void)[];
  private sentSpend = '';
  private sentWaits = '';
  private areGaugesDue = true;
  private gaugesTimer: NodeJS.Timeout | undefined;
  private hasNewDrafts = true;
  private turnsTimer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly socket: RunSocket,
    private readonly outlet: Outlet,
    private readonly runId: string,
    private cursor: number,
    private readonly store: {
      runs: Runs;
      steps: Steps;
      waits: Waits;
      ledger: Ledger;
      notifications: Notifications;
    },
  ) {
    const wake = (): void => this.wake();
    // Nothing announces that an attestation has expired, so the poll looks too.
    const poll = setInterval(this.wakeForGauges, POLL_MS);
    this.stops = [
      store.notifications.on('events', runId, wake),
      store.notifications.on('spend', runId, this.wakeForGauges),
      store.notifications.on('waits', runId, this.wakeForGauges),
      store.notifications.on('drafts', runId, () => {
        this.hasNewDrafts = true;
        wake();
      }),
      store.notifications.on('turns', runId, () => this.announceTurns()),
      () => outlet.withdraw(this.trySending),
      () => clearInterval(poll),
      () => clearTimeout(this.turnsTimer),
      () => clearTimeout(this.gaugesTimer),
    ];
    wake();
  }

  close(): void {
    this.closed = true;
    for (const stop of this.stops) stop();
  }

  private announceTurns(): void {
    this.turnsTimer ??= setTimeout(() => {
      this.turnsTimer = undefined;
      if (this.outlet.isBackedUp) this.announceTurns();
      else this.socket.emit('turns', this.runId);
    }, TURNS_MS);
  }

  private readonly wakeForGauges = (): void => {
    this.gaugesTimer ??= setTimeout(() => {
      this.gaugesTimer = undefined;
      this.areGaugesDue = true;
      this.wake();
    }, GAUGES_MS);
  };

  private wake(): void {
    if (!this.closed) this.outlet.request(this.trySending);
  }

  private readonly trySending = (): Promise<void> =>
    this.send().catch(async (err: unknown) => {
      if (isOutage(err)) return;
      const isPruned = !(await this.store.runs.exists(this.runId).catch(() => true));
      if (isPruned) return this.close();
      log.warn({ err, run: this.runId }, 'Could not read events for a socket. Trying again.');
    });

  private async send(): Promise<void> {
    const { runId, socket } = this;
    const { areGaugesDue } = this;
    this.areGaugesDue = false;
    const { events, isFull } = await this.store.runs.page(runId, this.cursor);
    // Spend goes first, so that whoever sees a run stop already has its cost.
    if (areGaugesDue || events.some(({ type }) => /^(run|attention|budget)\./.test(type)))
      await this.sendSpend();
    if (this.closed) return;

    if (events.length > 0) socket.emit('events', events, runId);
    this.cursor += events.length;
    if (isFull) this.wake();

    if (areGaugesDue) await this.sendWaits();
    if (events.some(({ type }) => type === 'step.opened')) this.wakeForGauges();

    if (!this.hasNewDrafts) return;
    this.hasNewDrafts = false;
    const drafts = await this.store.steps.drafts(runId);
    if (drafts.length > 0 && !this.closed) socket.emit('drafts', drafts, runId);
  }

  private async sendSpend(): Promise<void> {
    const { spentNanos, unconfirmedNanos } = await this.store.ledger.totals(this.runId);
    const spend = `${spentNanos} ${unconfirmedNanos}`;
    if (spend === this.sentSpend || this.closed) return;
    this.sentSpend = spend;
    this.socket.emit('spend', { spentNanos, unconfirmedNanos }, this.runId);
    // Each reply is paid for, so this makes up for a notification that was missed.
    this.announceTurns();
  }

  private async sendWaits(): Promise<void> {
    const waits = await this.store.waits.of(this.runId);
    const text = JSON.stringify(waits);
    if (text !== this.sentWaits && !this.closed) this.socket.emit('waits', waits, this.runId);
    this.sentWaits = text;
  }
}
