import type { Pruned, PruneRequest } from '@echelon/domain';
import { LONG_TIMEOUT_MS, type Transport } from './transport';

/** What an operator asks of a gateway. */
export class OperationsClient {
  constructor(private readonly api: Transport) {}

  prune(body: Partial<PruneRequest>): Promise<Pruned> {
    return this.api.json('/prune', { method: 'POST', body, timeoutMs: LONG_TIMEOUT_MS });
  }
}
