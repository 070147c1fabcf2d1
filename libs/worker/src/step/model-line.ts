import { describeLimit, type Permit, type Setback } from '@echelon/domain';
import type { Lease, Notifications, Waits } from '@echelon/store';
import type { Logger } from 'pino';

const POLL_MS = 1000;
/** How long a step keeps its slot and its workspace: for a retry-after, and for its turn. */
const PATIENCE_MS = { blocked: 10_000, full: 60_000 };

/** One call's wait for a model that is rate limited. The step shows why for as long as it lasts. */
export class ModelLine {
  private readonly since = Date.now();
  private said: string | null = null;

  constructor(
    private readonly lease: Lease,
    private readonly model: string,
    private readonly stores: { notifications: Notifications; waits: Waits },
    private readonly log: Logger,
  ) {}

  /** Waits until it is worth asking again, or gives the setback with which to put the step off. */
  async wait(
    permit: Exclude<Permit, { type: 'go' }>,
    progressed: boolean,
  ): Promise<Setback | null> {
    const reason = describeLimit(this.model, permit);
    const blockedMs = permit.type === 'blocked' ? permit.forMs : null;
    if ((blockedMs ?? 0) > PATIENCE_MS.blocked || Date.now() - this.since > PATIENCE_MS.full) {
      await this.leave();
      // While others are being served, the provider is not what a run would pause for.
      const isServing = blockedMs === null;
      return {
        type: 'unavailable',
        reason,
        retryAfterMs: blockedMs ?? 0,
        progressed: progressed || isServing,
      };
    }
    const limitMs = Math.min(blockedMs ?? POLL_MS, POLL_MS);
    await Promise.all([
      this.stores.notifications.next('permits', this.model, limitMs),
      this.say(reason),
    ]);
    return null;
  }

  leave(): Promise<void> {
    return this.say(null);
  }

  // It never throws: a reservation may just have been granted, and must be settled.
  private async say(reason: string | null): Promise<void> {
    if (reason === this.said) return;
    this.said = reason;
    await this.stores.waits
      .say(this.lease, reason)
      .catch((err: unknown) => this.log.warn({ err }, 'Could not show why a step waits.'));
  }
}
