import type { FleetView } from '@echelon/domain';
import type { Transport } from './transport';

export class FleetClient {
  constructor(private readonly api: Transport) {}

  /** The workers, the state and capacity of each queue, and the models that are rate limited. */
  get(): Promise<FleetView> {
    return this.api.json('/workers');
  }
}
