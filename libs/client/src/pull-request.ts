import type { PullRequestAsk, RunView } from '@echelon/domain';
import { LONG_TIMEOUT_MS, pathOf, type Transport } from './transport';

export class PullRequestClient {
  constructor(private readonly api: Transport) {}

  /** Whether some run that has succeeded is still opening its pull request. */
  async isAnyOpening(): Promise<boolean> {
    const page = await this.api.json<{ runs: unknown[] }>('/runs?status=succeeded&hasSteps=true');
    return page.runs.length > 0;
  }

  /** Approves the push. The run's `pullRequest` then tells how it goes. */
  ask(runId: string, body: Partial<PullRequestAsk> = {}): Promise<RunView> {
    const path = pathOf(runId, 'pull-request');
    return this.api.json(path, { method: 'POST', body, timeoutMs: LONG_TIMEOUT_MS });
  }
}
