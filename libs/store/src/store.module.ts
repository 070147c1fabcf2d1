import { type DynamicModule, Module } from '@nestjs/common';
import { Artifacts } from './artifacts';
import { Beats } from './beats';
import { Backlog } from './backlog';
import { Calls } from './calls';
import { Database } from './database';
import { Ledger } from './ledger';
import { ModelLimits } from './model-limits';
import { Notifications } from './notifications';
import { Outbox } from './outbox';
import { Packs } from './packs';
import { Priorities } from './priorities';
import { Pruning } from './pruning';
import { Pulse } from './pulse';
import { Runs } from './runs';
import { SignIns } from './sign-ins';
import { Steps } from './steps';
import { Tokens } from './tokens';
import { Transcripts } from './transcripts';
import { Waits } from './waits';
import { Workers } from './workers';

@Module({})
export class StoreModule {
  /** The caller closes the database, after everything that uses it has stopped. */
  static on(database: Database): DynamicModule {
    const providers = [
      { provide: Database, useValue: database },
      ...[
        Artifacts,
        Beats,
        Backlog,
        Calls,
        Ledger,
        ModelLimits,
        Notifications,
        Outbox,
        Packs,
        Priorities,
        Pruning,
        Pulse,
        Runs,
        SignIns,
        Steps,
        Tokens,
        Transcripts,
        Waits,
        Workers,
      ],
    ];
    return { module: StoreModule, global: true, providers, exports: providers };
  }
}
