import { EventEmitter } from 'node:events';
import { Database } from '@echelon/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { log } from './log';

const LOOK_MS = 1000;
/** Looks in a row with no answer. They are counted, not timed, so a sleep is not taken for one. */
const SILENT_LOOKS = 10;
const SILENT =
  'The database does not answer. Check it and the network to it. Work goes on once it answers.';

/** Tells when the database goes away and when it is back. No event can, since it would hold that. */
@Injectable()
export class OutageWatch implements OnModuleDestroy {
  /** The cause and the fix, or null while all is well. */
  reason: string | null = null;
  private readonly changes = new EventEmitter();
  private readonly timer = setInterval(() => this.look(), LOOK_MS).unref();
  private unanswered = 0;

  constructor(private readonly database: Database) {}

  watch(listener: (reason: string | null) => void): void {
    this.changes.on('change', listener);
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private look(): void {
    // A network that drops packets gives no error for minutes.
    if (this.unanswered++ === 0) {
      const answered = (): number => (this.unanswered = 0);
      this.database.sql('SELECT 1').then(answered, answered);
    }
    const reason =
      this.database.outages.reason() ?? (this.unanswered > SILENT_LOOKS ? SILENT : null);
    if (reason === this.reason) return;
    this.reason = reason;
    if (reason === null) log.info('The database is back.');
    else log.warn(reason);
    this.changes.emit('change', reason);
  }
}
