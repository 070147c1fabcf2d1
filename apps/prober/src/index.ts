import type { Settings } from '@echelon/settings';
import { stepProviders } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';
import { PreviewHandler } from './preview.handler';
import { ProbeHandler } from './probe.handler';

@Module({})
export class ProberModule {
  static on(settings: Settings): DynamicModule {
    return {
      module: ProberModule,
      providers: stepProviders('prober', [PreviewHandler, ProbeHandler], settings),
    };
  }
}
