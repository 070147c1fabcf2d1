import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { PlanHandler } from './plan.handler';
import { RefineHandler } from './refine.handler';

@Module({})
export class PlannerModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: PlannerModule,
      providers: stepProviders('planner', [PlanHandler, RefineHandler], settings),
    };
  }
}
