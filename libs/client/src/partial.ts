import type { PartialBranch } from '@echelon/domain';
import { LONG_TIMEOUT_MS, pathOf, type Transport } from './transport';

/** The work that passed, of a run that has not succeeded. */
export class PartialClient {
  constructor(private readonly api: Transport) {}

  export(runId: string): Promise<PartialBranch> {
    return this.api.json(pathOf(runId, 'export'), { method: 'POST', timeoutMs: LONG_TIMEOUT_MS });
  }

  /** A git bundle of the latest export. */
  bundle(runId: string): Promise<Blob> {
    const path = pathOf(runId, 'export', 'bundle');
    return this.api.send(path, { timeoutMs: LONG_TIMEOUT_MS }, (ok) => ok.blob());
  }
}
