import { sizesOf } from '../folders';

/** A folder that nothing is using. Each spell of idleness has an object of its own. */
export interface Idle {
  dir: string;
  since: number;
  /** Removes the folder, unless it has been taken into use again. */
  drop(): Promise<void>;
}

/** A folder that is taken again at once is not worth measuring. */
const DELAY_MS = 1000;

/** Keeps idle folders under a cap. Those that have been idle longest go first. */
export class IdleCap {
  private readonly sizes = new WeakMap<Idle, number>();
  private timer?: NodeJS.Timeout;
  private trimmed = Promise.resolve();
  private isStopped = false;

  constructor(
    private readonly maxBytes: number,
    private readonly list: () => Idle[],
  ) {}

  /** Call it when a folder has become idle. No step waits for what follows. */
  check(): void {
    if (this.isStopped) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      // What cannot be measured or removed now is tried again after the next release.
      this.trimmed = this.trimmed.then(() => this.trim()).catch(() => undefined);
    }, DELAY_MS).unref();
  }

  stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    return this.trimmed;
  }

  private async trim(): Promise<void> {
    const unmeasured = this.list().filter((idle) => !this.sizes.has(idle));
    const measured = await sizesOf(unmeasured.map(({ dir }) => dir));
    for (const idle of unmeasured) this.sizes.set(idle, measured.get(idle.dir) ?? 0);

    let keptBytes = 0;
    for (const idle of this.list().sort((a, b) => b.since - a.since)) {
      const bytes = this.sizes.get(idle) ?? 0;
      if (keptBytes + bytes > this.maxBytes) await idle.drop();
      else keptBytes += bytes;
    }
  }
}
