import { describePullRequest, isPullRequestCurrent, refusePullRequest } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { GitPullRequestDraft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { Form, Option } from '../ui/form';
import { Notice } from '../ui/states';

export function PullRequestCard(): ReactNode {
  const { run, view } = useRun();
  const client = useClient();
  const [draft, setDraft] = useState(true);
  const asking = useMutation({ mutationFn: () => client.pullRequest.ask(view.id, { draft }) });
  const { status, url } = view.pullRequest ?? {};
  const mayAsk =
    view.status === 'succeeded' && !refusePullRequest(run) && !isPullRequestCurrent(run);
  if (!status && !mayAsk) return null;
  const isCurrent = status === 'opened' && !mayAsk;

  return (
    <section className="card stack" aria-label="Pull request">
      <div className="heading wrapping">
        <h2 className="actions">
          <GitPullRequestDraft /> Pull request
        </h2>
        {url && (
          <a href={url} target="_blank" rel="noreferrer">
            {url.replace('https://', '')}
          </a>
        )}
      </div>
      {status && !isCurrent && (
        <Notice tone={status === 'failed' ? 'danger' : 'info'}>{describePullRequest(view)}</Notice>
      )}
      {mayAsk && (
        <Form action={asking} onSubmit={() => asking.mutate()}>
          <div className="heading wrapping">
            {!url && (
              <Option
                type="checkbox"
                label="As a draft"
                checked={draft}
                onChange={({ target }) => setDraft(target.checked)}
              />
            )}
            <div className="actions">
              <button className="button" disabled={asking.isPending}>
                {url ? 'Push to GitHub and update it' : 'Push to GitHub and open it'}
              </button>
            </div>
          </div>
        </Form>
      )}
    </section>
  );
}
