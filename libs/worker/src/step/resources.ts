import { unique } from '@echelon/domain';
import { unlessAborted } from '@echelon/workspace/waiting';
import { Injectable } from '@nestjs/common';

/** Gives each named resource to one holder at a time, in the order of asking. */
@Injectable()
export class Resources {
  /** For each resource, when all who have asked for it so far will be done. */
  private readonly free = new Map<string, Promise<unknown>>();

  // A caller joins all its lines at once and waits only for earlier ones, so no cycle can form.
  async holding<Result>(
    names: string[],
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const turn = Promise.all(unique(names).flatMap((name) => this.free.get(name) ?? []));
    const result = unlessAborted(signal, turn).then(work);
    // One who gives up waiting must not let those behind it pass the holder.
    const done = Promise.allSettled([turn, result]).then(() => {
      for (const name of names) if (this.free.get(name) === done) this.free.delete(name);
    });
    for (const name of names) this.free.set(name, done);
    return result;
  }
}
