import { counted, type Run } from '@echelon/domain';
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
      <p className="muted">
        {run.isLocal
          ? `It is in ${run.repo}.`
          : `${run.pullRequest ? '' : 'Nothing was pushed. '}Run "echelon fetch ${run.id}" in a clone, or download the bundle.`}{' '}
        {counted(diffstat.fileCount, 'file')} changed <LineCounts {...diffstat} />
      </p>
      <div className="file-list">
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
