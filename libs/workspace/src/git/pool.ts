import { join } from 'node:path';
import { Checkout } from './checkout';

const MAX_IDLE = 16;

/** Keeps released checkouts, since resetting one is far quicker than writing every file again. */
export class CheckoutPool {
  private readonly idle: { checkout: Checkout; cleaned: Promise<void> }[] = [];
  private made = 0;

  constructor(private readonly dir: string) {}

  /** Never waits for a free one: the number of steps that run at once is the bound. */
  async take(base: string): Promise<Checkout> {
    const alike = this.idle.findIndex(({ checkout }) => checkout.base === base);
    // Even another base is most often an earlier commit of the same repository.
    const [taken] = this.idle.splice(Math.max(alike, 0), 1);
    // Paths of one length let a cached setup move from one checkout to another.
    if (!taken)
      return new Checkout(join(this.dir, `workspace-${`${++this.made}`.padStart(9, '0')}`));
    await taken.cleaned;
    return taken.checkout;
  }

  /** Cleaning starts now and is not waited for, so that it delays neither this step nor the next. */
  async give(checkout: Checkout): Promise<void> {
    // If it fails, the next reset tries again and then starts afresh.
    this.idle.push({ checkout, cleaned: checkout.clean().catch(() => undefined) });
    const oldest = this.idle.length > MAX_IDLE ? this.idle.shift() : undefined;
    await oldest?.cleaned;
    await oldest?.checkout.remove();
  }

  async settle(): Promise<void> {
    await Promise.all(this.idle.map(({ cleaned }) => cleaned));
  }
}
