import type { PreviewLink } from '@echelon/domain';
import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';

/** With no `allow-same-origin`, what is in it cannot reach this page or its token. */
export function Frame({ link: { url, title, kind, commit } }: { link: PreviewLink }): ReactNode {
  const { run } = useRun();
  return (
    <div className="frame">
      <div className="frame-bar">
        <span className="tag">{kind}</span>
        <span className="clip">{title}</span>
        {commit && <code className="muted">{commit.slice(0, 7)}</code>}
        <a
          className="button quiet square trailing"
          href={url}
          target="_blank"
          rel="noreferrer"
          aria-label="Open in a new tab"
          title="Open in a new tab"
        >
          <ExternalLink />
        </a>
      </div>
      <iframe
        key={commit ?? run.delivery?.commit}
        src={url}
        title={title}
        sandbox="allow-scripts allow-forms"
      />
    </div>
  );
}
