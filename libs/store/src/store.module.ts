import { type DynamicModule, Module } from '@nestjs/common';
import { SignIns } from './access/sign-ins';
import { Tokens } from './access/tokens';
import { Beats } from './board/beats';
import { Priorities } from './board/priorities';
import { Database } from './database/database';
import { Notifications } from './database/notifications';
import { Pulse } from './fleet/pulse';
import { Workers } from './fleet/workers';
import { Ledger } from './money/ledger';
import { ModelLimits } from './money/model-limits';
import { Packs } from './packs/packs';
import { Calls } from './runs/calls';
import { Runs } from './runs/runs';
import { Artifacts } from './steps/artifacts';
import { Backlog } from './steps/backlog';
import { Steps } from './steps/steps';
import { Transcripts } from './steps/transcripts';
import { Waits } from './steps/waits';
import { Pruning } from './upkeep/pruning';
import { Outbox } from './webhooks/outbox';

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
