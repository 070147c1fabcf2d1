import { counted, type Run, shortId } from '@echelon/domain';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { useClient } from '../shell/session';
import { Copyable } from '../ui/copyable';
import { LineCounts, Some } from '../ui/parts';
import { BundleButton } from './bundle-button';

export function Branch({ branch, commit, diffstat }: NonNullable<Run['delivery']>): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const place = usePlace();

  return (
    <section className="card stack" aria-label="Branch">
      <div className="heading wrapping">
        <h2 className="actions">
          <GitBranch />{' '}
          {run.end?.status === 'succeeded' ? 'Your branch is ready' : 'The latest delivery'}
          <code className="muted">{commit.slice(0, 7)}</code>
        </h2>
        <div className="actions">
          <BundleButton name={run.id} load={() => client.bundle(run.id)} />
          <Link className="button" href={place.href({ view: 'changes' })}>
            Whole diff
          </Link>
        </div>
      </div>
      <Copyable text={branch} label="Copy the branch's name" />
      {run.isLocal ? (
        <p className="muted">It is in {run.repo}.</p>
      ) : (
        <>
          <p className="muted">
            {!run.pullRequest && 'Nothing was pushed. '}Download the bundle, or run this in a clone:
          </p>
          <Copyable
            text={`echelon fetch ${shortId(run.id)}`}
            label="Copy the command that fetches it"
          />
        </>
      )}
      <div className="file-list">
        <div className="heading muted">
          {counted(diffstat.fileCount, 'file')} changed <LineCounts {...diffstat} />
        </div>
        <Some items={diffstat.files} page={8}>
          {({ path, added, removed }) => (
            <div key={path} className="heading">
              <code className="clip">{path}</code>
              {added === null || removed === null ? (
                <span className="muted">binary</span>
              ) : (
                <LineCounts added={added} removed={removed} />
              )}
            </div>
          )}
        </Some>
      </div>
    </section>
  );
}
