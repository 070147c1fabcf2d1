import type { Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Roots, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';

/** Creates the branch. Doing it again after a crash finds the branch there, and changes nothing. */
@Injectable()
export class DeliverHandler implements StepHandler<'deliver'> {
  readonly kind = 'deliver';

  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: Settings,
  ) {}

  async handle({ task }: StepContext<'deliver'>): Promise<Outcome> {
    const { base, head, gated, repo } = task;
    const { to: commit, stat: diffstat } = await this.workspaces.diff(
      { base, changes: [] },
      head,
      0,
    );

    const other = gated.find((judged) => judged !== commit);
    if (other) {
      const reason = `The gates passed on ${other}, but the work assembles to ${commit}. Nothing was delivered.`;
      return { type: 'failed', reason };
    }

    const roots = new Roots(this.settings.repositoryAccess.allowedRoots);
    // A remote repository is never pushed to. Its branch is fetched as a bundle.
    const { branch } =
      repo === null
        ? task
        : await this.workspaces.deliver(head, { repo, branch: task.branch, roots });
    return { type: 'delivered', branch, commit, diffstat };
  }
}
