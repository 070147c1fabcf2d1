import { type BoardView, counted, shortId } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Section, Some } from '../ui/parts';
import { StatusIcon } from '../ui/status';
import { PriorityMenu } from './priority-choice';

export function OpenRuns({ board: { runs, priorities } }: { board: BoardView }): ReactNode {
  return (
    <Section title="Open runs" aside={runs.length > 1 && <small>By rank, then by age</small>}>
      {runs.length === 0 ? (
        <p className="muted">No run is open.</p>
      ) : (
        <div className="list rows">
          <Some items={runs} page={50}>
            {({
              id,
              title,
              status,
              priority,
              busy,
              queued,
              ready,
              concurrency,
              isLent,
              questions,
            }) => (
              <article key={id} className="open-run" aria-label={title}>
                <span className="run-title">
                  <StatusIcon status={status} />
                  <Link href={`/runs/${id}`} className="clip strong">
                    {title}
                  </Link>
                  <code className="muted">{shortId(id)}</code>
                  {status !== 'running' && (
                    <span className="tag warning">
                      {status === 'waiting' ? 'needs you' : status}
                    </span>
                  )}
                  {questions > 0 && (
                    <span className="tag warning">{counted(questions, 'question')}</span>
                  )}
                </span>
                <PriorityMenu runId={id} priority={priority} priorities={priorities} />
                <span className="counts">
                  <Count of={busy} name="busy" means="Steps that a worker has" />
                  <Count of={queued} name="queued" means="Steps that wait for a worker" />
                  <Count of={ready} name="ready" means="Leaves that only its limit keeps back" />
                  <span title="The leaves that it may execute at once">
                    limit <b>{concurrency}</b> {isLent && <span className="tag accent">lent</span>}
                  </span>
                </span>
              </article>
            )}
          </Some>
        </div>
      )}
    </Section>
  );
}

function Count({ of, name, means }: { of: number; name: string; means: string }): ReactNode {
  return (
    <span title={means}>
      {of > 0 ? <b>{of.toLocaleString('en')}</b> : 0} {name}
    </span>
  );
}
