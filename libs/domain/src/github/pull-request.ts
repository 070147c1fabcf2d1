// A run's one pull request. Each asking approves one push: that of the run's next success, or of the
// present one.
import * as z from 'zod';
import type { RunEvent } from '../run/events';
import { type Refusal, wrongState } from '../run/input';
import type { Run } from '../run/state';
import { NEW_REPOSITORY } from '../upload';
import type { RunView } from '../view/run-view';

export const pullRequestAskSchema = z.strictObject({
  draft: z.boolean().default(true).describe('False opens it as ready for review.'),
});
export type PullRequestAsk = z.infer<typeof pullRequestAskSchema>;

const targetSchema = z.object({
  repository: z.string().describe('The URL of the repository that is pushed to.'),
  base: z.string().describe('The branch that it asks to be merged into.'),
  draft: z.boolean().describe('It was asked for as a draft.'),
});
export type PullRequestTarget = z.infer<typeof targetSchema>;

export const pullRequestSchema = targetSchema.extend({
  status: z
    .enum(['requested', 'opening', 'opened', 'failed'])
    .describe('It stays `requested` until the run has succeeded.'),
  askedBy: z.string().nullable().describe('The name of the token that approved the push.'),
  head: z.string().nullable().describe('Its branch on GitHub.'),
  url: z.string().nullable(),
  commit: z.string().nullable().describe('The delivery that it was last given.'),
  reason: z.string().nullable().describe('Why it failed, or what it is waiting out.'),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export type PullRequestEventBody =
  | { type: 'pull-request.requested'; target: PullRequestTarget }
  | { type: 'pull-request.opened'; url: string; commit: string }
  | { type: 'pull-request.failed'; reason: string };

export function refusePullRequest({ end, repo }: Run): Refusal | null {
  if (repo === NEW_REPOSITORY) {
    return wrongState(
      'This run started a new repository, which has no remote. Fetch its branch, and push that yourself.',
    );
  }
  if (!end || end.status === 'succeeded') return null;
  return wrongState(
    'Only a run that succeeds gets a pull request, and this one has ended without. Export the ' +
      'work that passed instead.',
  );
}

/** Whether asking would change nothing. */
export function isPullRequestCurrent({ pullRequest, delivery, end }: Run): boolean {
  if (pullRequest?.status === 'opening') return true;
  return (
    pullRequest?.status === 'opened' && end !== null && pullRequest.commit === delivery?.commit
  );
}

export function pullRequestAfter(run: Run, event: RunEvent): PullRequest | null {
  const { pullRequest: before } = run;
  if (event.type === 'pull-request.requested') {
    const { head = null, url = null, commit = null } = before ?? {};
    const askedBy = event.actor ?? null;
    return { ...event.target, status: 'requested', askedBy, head, url, commit, reason: null };
  }
  if (!before) return null;

  const isOpening = before.status === 'opening';
  switch (event.type) {
    case 'step.opened': {
      if (event.step.kind !== 'publish') return before;
      // A later delivery may get another name here. On GitHub that would be a second pull request.
      return { ...before, status: 'opening', head: before.head ?? run.delivery?.branch ?? null };
    }
    case 'step.delayed':
      return isOpening ? { ...before, reason: event.delay.reason } : before;
    case 'run.reopened':
      return isOpening ? { ...before, status: 'requested', reason: null } : before;
    case 'pull-request.opened':
      return { ...before, status: 'opened', url: event.url, commit: event.commit, reason: null };
    case 'pull-request.failed':
      return { ...before, status: 'failed', reason: event.reason };
    default:
      return before;
  }
}

/** For a person. Null if none was asked for. */
export function describePullRequest({
  pullRequest,
  status,
  commit,
}: Pick<RunView, 'pullRequest' | 'status' | 'commit'>): string | null {
  if (!pullRequest) return null;
  const { repository, base, url, reason, draft } = pullRequest;
  switch (pullRequest.status) {
    case 'requested': {
      if (status === 'failed' || status === 'cancelled')
        return 'It has not succeeded, so it is not pushed.';
      const then = url
        ? `updates ${url}`
        : `opens a ${draft ? 'draft ' : ''}pull request into ${base}`;
      return `Once it has succeeded, Echelon pushes to ${repository} and ${then}.`;
    }
    case 'opening':
      return reason ? `${reason} Echelon will try again.` : `Pushing to ${repository}…`;
    case 'opened':
      return pullRequest.commit === commit
        ? `Pull request: ${url}`
        : `The pull request lacks the latest delivery until you ask again: ${url}`;
    case 'failed':
      return `The pull request failed, and the branch is kept. ${reason}`;
  }
}
