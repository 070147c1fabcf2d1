import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { ExecHandler } from './exec.handler';

@Module({})
export class ExecutorModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: ExecutorModule,
      providers: stepProviders('executor', [ExecHandler], settings),
    };
  }
}
