import { describePullRequest, type RunView } from '@echelon/domain';
import type { Hint } from './hint';
import { plain } from './text';

/** How the pull request stands, if one was asked for. */
export function pullRequestSteps(view: RunView, hint: Hint): string[] {
  const { id, pullRequest } = view;
  const said = describePullRequest(view);
  if (!pullRequest || said === null) return [];
  const again = pullRequest.status === 'failed' ? `\nTo ask again:\n  ${hint('pr', id)}` : '';
  return [plain(said) + again];
}

/** What is about to be pushed, or is being. */
export function pushNotes(view: RunView): string[] {
  const { status } = view.pullRequest ?? {};
  const said = status === 'requested' || status === 'opening' ? describePullRequest(view) : null;
  return said === null ? [] : [said];
}
