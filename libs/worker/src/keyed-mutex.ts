import { Mutex } from 'async-mutex';

/** A mutex for each key, kept only while it is in use. Work runs in the order of asking. */
export class KeyedMutex {
  private readonly mutexes = new Map<string, Mutex>();

  async runExclusive<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const mutex = this.mutexes.getOrInsertComputed(key, () => new Mutex());
    const release = await mutex.acquire();
    try {
      return await work();
    } finally {
      // This hands it straight to the next in line, so it is unlocked only if nobody waits.
      release();
      if (!mutex.isLocked()) this.mutexes.delete(key);
    }
  }
}
