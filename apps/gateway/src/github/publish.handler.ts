import { type Outcome, repositoryAt, type Task, withEvidence } from '@echelon/domain';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { GitHubError } from './errors';
import { GitHub } from './github';

/**
 * Looks, pushes, creates. GitHub is the record of what was done: after a crash at any point, the same
 * push changes nothing and the look finds the pull request, even one that has been closed since.
 */
@Injectable()
export class PublishHandler implements StepHandler<'publish'> {
  readonly kind = 'publish';

  constructor(private readonly github: GitHub) {}

  async handle({ task, signal }: StepContext<'publish'>): Promise<Outcome> {
    try {
      const url = `${task.target.repository}/pull/${await this.publish(task, signal)}`;
      return { type: 'published', url, commit: task.commit };
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      const { message: reason, passing } = error;
      return passing
        ? { type: 'unavailable', reason, ...passing, progressed: false }
        : { type: 'failed', reason };
    }
  }

  /** Gives the pull request's number. */
  private async publish(task: Task<'publish'>, signal: AbortSignal): Promise<number> {
    const { target, revision, commit, branch, title, body } = task;
    const { repository, base, draft } = target;
    const where = repositoryAt(repository, this.github.site);
    if (!where)
      throw new GitHubError(`${repository} is not on the GitHub that the config now names.`);
    const token = await this.github.requireToken();
    const api = this.github.api(token, signal);

    const earlier = await api.paginate('GET /repos/{owner}/{repo}/pulls', {
      ...where,
      ...{ head: `${where.owner}:${branch}`, state: 'all', per_page: 100 },
    });
    const found = earlier.find(({ state }) => state === 'open') ?? earlier[0];
    if (found?.state === 'closed') {
      if (found.head.sha === commit) return found.number;
      const fix = found.merged_at ? 'merged. Start a new run' : 'closed. Reopen it first';
      throw new GitHubError(`${repository}/pull/${found.number} was ${fix}.`);
    }

    signal.throwIfAborted();
    await this.github.push(token, revision, { repository, branch });

    if (found) {
      // Read again, since a person may have edited it during the push.
      const pull = { ...where, pull_number: found.number };
      const { data } = await api.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', pull);
      const revised = withEvidence(data.body ?? '', body);
      if (revised !== (data.body ?? '')) {
        await api.request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
          ...pull,
          body: revised,
        });
      }
      return found.number;
    }
    const fields = { ...where, head: branch, base, title, body, draft };
    const created = await api
      .request('POST /repos/{owner}/{repo}/pulls', fields)
      .catch(explainCreation);
    return created.data.number;
  }
}

function explainCreation(error: unknown): never {
  if (!(error instanceof GitHubError) || error.passing) throw error;
  // An earlier holder's request has landed since the look. The next look finds it.
  if (/pull request already exists/i.test(error.message)) {
    throw new GitHubError(error.message, error.status, { retryAfterMs: null });
  }
  // One that is ready calls its code owners to review, which nobody has approved.
  const fix = /draft pull requests are not supported/i.test(error.message)
    ? ' To open one that is ready for review, ask again with --no-draft.'
    : '';
  throw new GitHubError(`The branch is pushed. ${error.message}${fix}`, error.status);
}
