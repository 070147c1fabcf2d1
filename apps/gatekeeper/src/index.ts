import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { BaselineHandler } from './baseline.handler';
import { CheckHandler } from './check.handler';
import { ReviewHandler } from './review.handler';
import { ScoreHandler } from './score.handler';
import { ShowcaseHandler } from './showcase/showcase.handler';

@Module({})
export class GatekeeperModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: GatekeeperModule,
      providers: stepProviders(
        'gatekeeper',
        [BaselineHandler, CheckHandler, ReviewHandler, ShowcaseHandler, ScoreHandler],
        settings,
      ),
    };
  }
}
