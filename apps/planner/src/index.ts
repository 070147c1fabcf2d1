import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { DecideHandler } from './decide.handler';
import { FormHandler } from './form.handler';
import { PlanHandler } from './plan.handler';
import { Planner } from './planner';
import { RefineHandler } from './refine.handler';
import { ReplanHandler } from './replan.handler';

@Module({})
export class PlannerModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: PlannerModule,
      providers: [
        Planner,
        ...stepProviders(
          'planner',
          [RefineHandler, FormHandler, PlanHandler, ReplanHandler, DecideHandler],
          settings,
        ),
      ],
    };
  }
}
