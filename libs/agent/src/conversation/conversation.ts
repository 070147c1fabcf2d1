import type { Charge } from '@echelon/domain';
import { wellFormed } from '../text';
import type { Journal, Reservation } from '../types';
import type { Entry, Fact } from './facts';
import { History } from './history';
import { advance, NO_PROGRESS, type Progress } from './progress';

/**
 * The journal, folded. New facts take the same path as loaded ones, so a worker that resumes sends
 * the very request that the first would have sent, and thinking signatures and the cache both hold.
 */
export class Conversation {
  readonly history = new History();
  progress: Progress = NO_PROGRESS;
  private unsaved: Fact[] = [];

  private constructor(private readonly journal: Journal) {}

  static async load(journal: Journal): Promise<Conversation> {
    const conversation = new Conversation(journal);
    const entries = (await journal.load()) as Entry[];
    for (const fact of entries.flatMap((entry) => entry.facts)) conversation.apply(fact);
    return conversation;
  }

  /** Stores `fact` with the next write. For facts that a resumed job can work out again for free. */
  stage(fact: Fact): void {
    const storable = wellFormed(fact);
    this.apply(storable);
    this.unsaved.push(storable);
  }

  async store(fact: Fact): Promise<void> {
    this.stage(fact);
    await this.flush();
  }

  async flush(): Promise<void> {
    if (this.unsaved.length > 0) await this.journal.append(this.takeUnsaved());
  }

  /** Pays for a call and stores what it bought, in one transaction. */
  async settle(reservation: Reservation, charge: Charge | null, fact?: Fact): Promise<void> {
    if (fact) this.stage(fact);
    await this.journal.settle(reservation, charge, fact && this.takeUnsaved());
  }

  private apply(fact: Fact): void {
    this.progress = advance(this.progress, fact, this.history.openToolCalls);
    this.history.apply(fact);
  }

  private takeUnsaved(): Entry {
    return { facts: this.unsaved.splice(0) };
  }
}
