import type { Service } from '@echelon/domain';
import { ExecutorModule } from '@echelon/executor';
import { GatekeeperModule } from '@echelon/gatekeeper';
import { GatewayModule } from '@echelon/gateway';
import { PlannerModule } from '@echelon/planner';
import { ProberModule } from '@echelon/prober';
import type { Settings } from '@echelon/settings';
import { type Database, StoreModule } from '@echelon/store';
import { type QueueBackend, WorkerModule } from '@echelon/worker';
import { type DynamicModule, Module } from '@nestjs/common';

const MODULES: Record<Service, { on(settings: Settings, token: string): DynamicModule }> = {
  gateway: GatewayModule,
  planner: PlannerModule,
  prober: ProberModule,
  executor: ExecutorModule,
  gatekeeper: GatekeeperModule,
};

/** The services of one process: all five, or any of them. */
@Module({})
export class StackModule {
  static on(
    settings: Settings,
    token: string,
    database: Database,
    backend: QueueBackend,
  ): DynamicModule {
    const services = settings.services.map((service) => MODULES[service].on(settings, token));
    return {
      module: StackModule,
      imports: [StoreModule.on(database), WorkerModule.on(settings, backend), ...services],
    };
  }
}
