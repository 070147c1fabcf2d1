import { dirname, join } from 'node:path';
import type { Idle } from '../idle-cap';
import { Checkout } from './checkout';

const MAX_IDLE = 16;

interface Spare extends Idle {
  checkout: Checkout;
  cleaned: Promise<void>;
  isClean: boolean;
}

/** Keeps released checkouts, since resetting one is far quicker than writing every file again. */
export class CheckoutPool {
  private readonly spares: Spare[] = [];
  private made = 0;

  constructor(
    private readonly dir: string,
    private readonly onIdle: () => void,
  ) {}

  /** Never waits for a free one: the number of steps that run at once is the bound. */
  async take(base: string): Promise<Checkout> {
    const alike = this.spares.findIndex(({ checkout }) => checkout.base === base);
    // Even another base is most often an earlier commit of the same repository.
    const [taken] = this.spares.splice(Math.max(alike, 0), 1);
    // Paths of one length let a cached setup move from one checkout to another.
    if (!taken)
      return new Checkout(join(this.dir, `workspace-${`${++this.made}`.padStart(9, '0')}`));
    await taken.cleaned;
    return taken.checkout;
  }

  /** Cleaning starts now and is not waited for, so that it delays neither this step nor the next. */
  async give(checkout: Checkout, mayBeLocked: boolean): Promise<void> {
    const spare: Spare = {
      ...{ checkout, dir: dirname(checkout.dir), since: Date.now(), isClean: false },
      cleaned: checkout
        .clean(mayBeLocked)
        // If it fails, the next reset tries again and then starts afresh.
        .catch(() => undefined)
        .then(() => {
          spare.isClean = true;
          this.onIdle();
        }),
      drop: async () => {
        if (!this.spares.includes(spare)) return;
        this.spares.splice(this.spares.indexOf(spare), 1);
        await spare.cleaned;
        await checkout.remove();
      },
    };
    if (this.spares.push(spare) > MAX_IDLE) await this.spares[0]?.drop();
  }

  idle(): Idle[] {
    return this.spares.filter(({ isClean }) => isClean);
  }

  async settle(): Promise<void> {
    await Promise.all(this.spares.map(({ cleaned }) => cleaned));
  }
}
