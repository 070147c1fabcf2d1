import type { Outcome } from '@echelon/domain';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Branches } from './branches';

/** Creates the branch. Doing it again after a crash finds the branch there, and changes nothing. */
@Injectable()
export class DeliverHandler implements StepHandler<'deliver'> {
  readonly kind = 'deliver';

  constructor(
    private readonly workspaces: Workspaces,
    private readonly branches: Branches,
  ) {}

  async handle({ task }: StepContext<'deliver'>): Promise<Outcome> {
    const { head, gated, repo } = task;
    const { to: commit, stat: diffstat } = await this.workspaces.diffFromBase(head);

    const other = gated.find((judged) => judged !== commit);
    if (other) {
      const reason = `The gates passed on ${other}, but the work assembles to ${commit}. Nothing was delivered.`;
      return { type: 'failed', reason };
    }

    const branch = await this.branches.place(head, { id: task.runId, repo }, task.branch);
    return { type: 'delivered', branch, commit, diffstat };
  }
}
