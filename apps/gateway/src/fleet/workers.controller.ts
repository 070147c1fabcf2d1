import { type FleetView, fleetViewSchema, viewFleet } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { ModelLimits, Workers } from '@echelon/store';
import { Get } from '@nestjs/common';
import { Answers, V1 } from '../http/api.decorators';

@V1('operations', 'workers')
export class WorkersController {
  constructor(
    private readonly settings: Settings,
    private readonly workers: Workers,
    private readonly limits: ModelLimits,
  ) {}

  @Get()
  @Answers('List the workers, the state of each queue, and the limited models', fleetViewSchema)
  async list(): Promise<FleetView> {
    const [fleet, limits] = await Promise.all([this.workers.fleet(), this.limits.list()]);
    return viewFleet(fleet, this.settings.config.ladder.tiers, limits);
  }
}
