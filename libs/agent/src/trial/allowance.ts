import { EventEmitter, once } from 'node:events';
import type { Charge, Nanos, ReservationRequest } from '@echelon/domain';
import type { Journal, Reservation } from '../types';

/** Money for calls that belong to no run. As a journal it stores nothing, so many jobs can share it. */
export class Allowance implements Journal {
  /** A call whose end is unknown counts at its reservation. */
  spentNanos: Nanos = 0;
  calls = 0;
  private heldNanos: Nanos = 0;
  private readonly settlements = new EventEmitter().setMaxListeners(0);

  constructor(private readonly capNanos: Nanos) {}

  async reserve(
    { worstNanos }: ReservationRequest,
    signal: AbortSignal,
  ): Promise<Reservation | null> {
    while (this.spentNanos + this.heldNanos + worstNanos > this.capNanos) {
      if (this.heldNanos === 0) return null;
      await once(this.settlements, 'settled', { signal });
    }
    this.heldNanos += worstNanos;
    return { id: String(++this.calls), nanos: worstNanos };
  }

  settle({ nanos }: Reservation, charge: Charge | null): Promise<void> {
    this.heldNanos -= nanos;
    this.spentNanos += charge?.nanos ?? nanos;
    this.settlements.emit('settled');
    return Promise.resolve();
  }

  load(): Promise<unknown[]> {
    return Promise.resolve([]);
  }

  append(): Promise<void> {
    return Promise.resolve();
  }

  rateLimited(): Promise<void> {
    return Promise.resolve();
  }
}
