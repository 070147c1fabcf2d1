import { explain } from '../failure';
import { connect, type Connection, type Purpose } from '../stack/connect';
import { releaseStack } from '../stack/hold';

/**
 * Reaches the gateway afresh for each call. An editor keeps this process for days, and the local
 * stack should neither stay up for it nor be missed once it has left.
 */
export class Gateway {
  private calls = 0;

  constructor(private readonly dataDir: string | undefined) {}

  /** What it throws is worded as on the command line. */
  async use<T>(
    signal: AbortSignal,
    work: (connection: Connection) => Promise<T>,
    purpose: Purpose = {},
  ): Promise<T> {
    this.calls += 1;
    try {
      return await work(await connect(this.dataDir, signal, purpose));
    } catch (cause) {
      throw new Error(explain(cause)[0], { cause });
    } finally {
      if (--this.calls === 0) releaseStack();
    }
  }
}
