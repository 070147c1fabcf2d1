import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { Builder } from './builder';
import { ExecHandler } from './exec.handler';
import { Scouts } from './scouts';
import { SeamsHandler } from './seams.handler';

@Module({})
export class ExecutorModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: ExecutorModule,
      providers: [
        Builder,
        Scouts,
        ...stepProviders('executor', [SeamsHandler, ExecHandler], settings),
      ],
    };
  }
}
