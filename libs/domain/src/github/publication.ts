import type { Nanos } from '../money';
import type { Revision } from '../revision';
import type { Run } from '../run/state';
import { evidenceOf } from './evidence';
import { inertTitle } from './inert';
import type { PullRequestTarget } from './pull-request';

const MAX_TITLE_LENGTH = 200;

/** What a publish step is told. */
export interface Publication {
  target: PullRequestTarget;
  revision: Revision;
  commit: string;
  branch: string;
  title: string;
  body: string;
}

export function publicationOf(run: Run, title: string, spentNanos: Nanos): Publication {
  const { pullRequest, delivery } = run;
  if (!pullRequest?.head || !delivery) throw new Error(`Run ${run.id} has nothing to publish.`);
  const { repository, base, draft, head: branch } = pullRequest;
  return {
    target: { repository, base, draft },
    ...{ revision: delivery.revision, commit: delivery.commit, branch },
    title: inertTitle(title, MAX_TITLE_LENGTH),
    body: evidenceOf(run, spentNanos),
  };
}
