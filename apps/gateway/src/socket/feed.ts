import type { ClientMessages, ServerMessages } from '@echelon/domain';
import { isOutage, type Notifications } from '@echelon/store';
import { log } from '@echelon/worker';
import type { Socket } from 'socket.io';
import type { Outlet } from './outlet';
import type { RunReads } from './run-reads';

export type RunSocket = Socket<ClientMessages, ServerMessages>;

type Part = 'events' | 'spend' | 'waits' | 'drafts';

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
  private due = new Set<Part>();
  private readonly dueSoon = new Set<Part>();
  private gaugesTimer: NodeJS.Timeout | undefined;
  private turnsTimer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly socket: RunSocket,
    private readonly outlet: Outlet,
    private readonly runId: string,
    private cursor: number,
    private readonly reads: RunReads,
    notifications: Notifications,
  ) {
    // Nothing announces that an attestation has expired, and a notification can be missed.
    const poll = setInterval(() => this.wake('events', 'spend', 'waits'), POLL_MS);
    this.stops = [
      notifications.on('events', runId, () => this.wake('events')),
      notifications.on('spend', runId, () => this.wakeSoon('spend')),
      notifications.on('waits', runId, () => this.wakeSoon('waits')),
      notifications.on('drafts', runId, () => this.wake('drafts')),
      notifications.on('turns', runId, () => this.announceTurns()),
      () => outlet.withdraw(this.trySending),
      () => clearInterval(poll),
      () => clearTimeout(this.turnsTimer),
      () => clearTimeout(this.gaugesTimer),
    ];
    this.wake('events', 'spend', 'waits', 'drafts');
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

  private wakeSoon(part: Part): void {
    this.dueSoon.add(part);
    this.gaugesTimer ??= setTimeout(() => {
      this.gaugesTimer = undefined;
      this.wake(...this.dueSoon);
      this.dueSoon.clear();
    }, GAUGES_MS);
  }

  private wake(...parts: Part[]): void {
    for (const part of parts) this.due.add(part);
    if (!this.closed) this.outlet.request(this.trySending);
  }

  private readonly trySending = (): Promise<void> => {
    const { due } = this;
    this.due = new Set();
    return this.send(due).catch(async (err: unknown) => {
      // They go with whatever next wakes it.
      this.due = this.due.union(due);
      if (isOutage(err)) return;
      const isPruned = !(await this.reads.exists(this.runId).catch(() => true));
      if (isPruned) return this.close();
      log.warn({ err, run: this.runId }, 'Could not read events for a socket. Trying again.');
    });
  };

  private async send(due: Set<Part>): Promise<void> {
    const { runId, socket } = this;
    const { events, isFull } = due.has('events')
      ? await this.reads.page(runId, this.cursor)
      : { events: [], isFull: false };
    // Spend goes first, so that whoever sees a run stop already has its cost.
    if (due.has('spend') || events.some(({ type }) => /^(run|attention|budget)\./.test(type)))
      await this.sendSpend();
    if (this.closed) return;

    if (events.length > 0) socket.emit('events', events, runId);
    this.cursor += events.length;
    if (isFull) this.wake('events');

    // A want of workers ends with no event, so any sign of work may be its end. Only a step's first
    // begins with one, and the poll finds the others.
    if (due.has('waits')) await this.sendWaits();
    else if (this.sentWaits !== '[]') this.wakeSoon('waits');
    if (events.some(({ type }) => type === 'step.stranded')) this.wakeSoon('waits');

    const drafts = due.has('drafts') ? await this.reads.drafts(runId) : [];
    if (drafts.length > 0 && !this.closed) socket.emit('drafts', drafts, runId);
  }

  private async sendSpend(): Promise<void> {
    const { spentNanos, unconfirmedNanos } = await this.reads.totals(this.runId);
    const spend = `${spentNanos} ${unconfirmedNanos}`;
    if (spend === this.sentSpend || this.closed) return;
    this.sentSpend = spend;
    this.socket.emit('spend', { spentNanos, unconfirmedNanos }, this.runId);
    // Each reply is paid for, so this makes up for a notification that was missed.
    this.announceTurns();
  }

  private async sendWaits(): Promise<void> {
    const waits = await this.reads.waits(this.runId);
    const text = JSON.stringify(waits);
    if (text !== this.sentWaits && !this.closed) this.socket.emit('waits', waits, this.runId);
    this.sentWaits = text;
  }
}
