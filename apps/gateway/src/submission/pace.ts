import { Semaphore } from 'async-mutex';

/**
 * Lets a burst of work start a few at a time, in order. Slow work gives up its place and goes on, so
 * a huge repository or a silent remote holds up the next only briefly.
 */
export class Pace {
  private readonly places: Semaphore;

  constructor(
    width: number,
    private readonly patienceMs: number,
  ) {
    this.places = new Semaphore(width);
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const [, release] = await this.places.acquire();
    const timer = setTimeout(release, this.patienceMs);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      release();
    }
  }
}
