import {
  isPullRequestCurrent,
  type PullRequestAsk,
  pullRequestAskSchema,
  refusePullRequest,
  type RunView,
  runViewSchema,
} from '@echelon/domain';
import { Body, Param, Post } from '@nestjs/common';
import { Actor } from '../access/caller';
import { Coordinator } from '../coordinator/coordinator';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from '../http/api.decorators';
import { refusalError } from '../http/problems';
import { RunIdPipe } from '../http/run-id.pipe';
import { RunViews } from '../http/run-views';
import { asProblem } from './problem';
import { Targets } from './targets';

@V1('steering', 'runs/:id/pull-request')
export class PullRequestController {
  constructor(
    private readonly cache: RunCache,
    private readonly coordinator: Coordinator,
    private readonly targets: Targets,
    private readonly views: RunViews,
  ) {}

  @Post()
  @Answers('Approve a push to GitHub and a pull request, once the run has succeeded', runViewSchema)
  async ask(
    @Param('id', RunIdPipe) id: string,
    @Body({ schema: pullRequestAskSchema.prefault({}) }) { draft }: PullRequestAsk,
    @Actor() actor: string,
  ): Promise<RunView> {
    const run = await this.cache.load(id);
    let refusal = refusePullRequest(run);
    if (!refusal && !isPullRequestCurrent(run)) {
      const earlier = run.pullRequest?.url ? run.pullRequest.repository : undefined;
      const target = await this.targets.find(run, draft, earlier).catch(asProblem());
      refusal = await this.coordinator.command(id, { type: 'pull-request', target }, actor);
    }
    if (refusal) throw refusalError(refusal);
    return this.views.of(id);
  }
}
