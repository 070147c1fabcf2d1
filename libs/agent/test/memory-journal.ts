import type { Charge, ReservationRequest } from '@echelon/domain';
import type { Journal, Reservation } from '../src';

export class Crash extends Error {}

export interface LedgerRow extends ReservationRequest {
  reservedNanos: number;
  /** Undefined while the reservation is open. */
  charge?: Charge | null;
  /** Set if the call met a 429. */
  retryAfterMs?: number | null;
}

export class MemoryJournal implements Journal {
  readonly entries: string[] = [];
  readonly rows: LedgerRow[] = [];
  /** The writes so far, by method. */
  readonly writes: string[] = [];
  budgetNanos = Infinity;
  /** Throws at the write with this index, once, as if the process died just before or after it. */
  crashAt?: { write: number; when: 'before' | 'after' };

  get spentNanos(): number {
    return this.rows.reduce((sum, row) => sum + (row.charge?.nanos ?? row.reservedNanos), 0);
  }

  async load(): Promise<unknown[]> {
    return this.entries.map((entry) => JSON.parse(entry));
  }

  async append(entry: unknown): Promise<void> {
    this.write('append', () => this.entries.push(JSON.stringify(entry)));
  }

  async reserve(request: ReservationRequest): Promise<Reservation | null> {
    const nanos = Math.min(request.worstNanos, this.budgetNanos - this.spentNanos);
    if (nanos < request.floorNanos) return null;

    this.write('reserve', () => this.rows.push({ ...request, reservedNanos: nanos }));
    return { id: String(this.rows.length - 1), nanos };
  }

  async rateLimited({ id }: Reservation, retryAfterMs: number | null): Promise<void> {
    this.rows[Number(id)].retryAfterMs = retryAfterMs;
  }

  async settle({ id }: Reservation, charge: Charge | null, entry?: unknown): Promise<void> {
    const row = this.rows[Number(id)];
    if (!row || row.charge !== undefined) throw new Error(`Reservation ${id} is not open.`);

    this.write('settle', () => {
      row.charge = charge;
      if (entry !== undefined) this.entries.push(JSON.stringify(entry));
    });
  }

  private write(method: string, commit: () => void): void {
    const when = this.crashAt?.write === this.writes.length ? this.crashAt.when : undefined;
    this.writes.push(method);
    if (when !== 'before') commit();
    if (!when) return;

    // As the store does for a holder that died.
    for (const row of this.rows) row.charge ??= null;
    throw new Crash();
  }
}
