import { EventEmitter, once } from 'node:events';
import type { Client, FollowOptions, RunUpdate } from '@echelon/client';

/** One connection to a run, on which several things can be awaited. */
export class Feed {
  private latest: RunUpdate | null = null;
  private readonly updates = new EventEmitter();
  private readonly ending = new AbortController();
  /** Aborts, with the reason, once there will be no more updates. */
  readonly signal = this.ending.signal;

  constructor(
    client: Client,
    runId: string,
    onChange: (update: RunUpdate) => void,
    { signal, ...options }: FollowOptions & { signal: AbortSignal },
  ) {
    const take = (update: RunUpdate): void => {
      onChange(update);
      this.latest = update;
      this.updates.emit('update');
    };
    const either = AbortSignal.any([signal, this.signal]);
    client
      .follow(runId, take, { ...options, signal: either, until: () => false })
      .catch((error: unknown) => this.ending.abort(error));
  }

  /** The first update that fits, starting with the latest. */
  async until(fits: (update: RunUpdate) => boolean, stop?: AbortSignal): Promise<RunUpdate> {
    const signal = stop ? AbortSignal.any([stop, this.signal]) : this.signal;
    for (;;) {
      signal.throwIfAborted();
      if (this.latest && fits(this.latest)) return this.latest;
      await once(this.updates, 'update', { signal }).catch(() => undefined);
    }
  }

  close(): void {
    this.ending.abort();
  }
}
