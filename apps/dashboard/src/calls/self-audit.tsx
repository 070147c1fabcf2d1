import { AUDIT_WINDOW, type Call, formatPercent, type SelfAudit } from '@echelon/domain';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { Page } from '../shell/page';
import { useClient } from '../shell/session';
import { Ago } from '../ui/ago';
import { Meter } from '../ui/parts';
import { Empty, Loaded } from '../ui/states';
import { CallCard } from './call-card';

const REFRESH_MS = 5000;
const KINDS: [Call['kind'] | null, string][] = [
  [null, 'All calls'],
  ['answer', 'Automatic answers'],
  ['recommendation', 'Recommendations'],
];

export function SelfAuditPage(): ReactNode {
  const client = useClient();
  const [kind, setKind] = useState<Call['kind'] | null>(null);
  const scores = useQuery({
    queryKey: ['self-audit', 'scores'],
    queryFn: () => client.selfAudit.scores(),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Page title="Self-audit" isOffline={scores.data && scores.isError}>
      <main className="scroll">
        <div className="column">
          <h1>Self-audit</h1>
          <Loaded query={scores}>
            {({ interference, recommendations, confidence }) => (
              <>
                <div className="pair">
                  <Score name="Interference" of="automatic answers" {...interference} />
                  <Score name="Recommendations" of="recommendations" {...recommendations} />
                </div>
                <p className="muted">
                  Each score covers the last {AUDIT_WINDOW.calls} graded calls of the last{' '}
                  {AUDIT_WINDOW.days} days. Echelon now needs <b>{formatPercent(confidence)}</b>{' '}
                  confidence to answer without you.
                </p>
              </>
            )}
          </Loaded>
          <div className="chips" role="group" aria-label="Kind of call">
            {KINDS.map(([each, label]) => (
              <button
                key={label}
                className="chip"
                aria-pressed={each === kind}
                onClick={() => setKind(each)}
              >
                {label}
              </button>
            ))}
          </div>
          <Calls kind={kind} />
        </div>
      </main>
    </Page>
  );
}

function Score({
  name,
  of,
  score,
  validated,
  contradicted,
}: { name: string; of: string } & SelfAudit['interference']): ReactNode {
  return (
    <section className="card stack tight" aria-label={name}>
      <div className="heading">
        <h2>{name}</h2>
        <span className="lead figure">{score === null ? '–' : formatPercent(score)}</span>
      </div>
      <Meter share={score ?? 0} />
      <p className="muted">
        {score === null
          ? `No ${of} have been graded.`
          : `${validated} of ${validated + contradicted} ${of} held.`}
      </p>
    </section>
  );
}

function Calls({ kind }: { kind: Call['kind'] | null }): ReactNode {
  const client = useClient();
  const query = useInfiniteQuery({
    queryKey: ['self-audit', 'calls', kind],
    queryFn: ({ pageParam }) => client.selfAudit.calls(kind, pageParam),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap((page) => page.calls),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Loaded query={query}>
      {(calls) =>
        calls.length === 0 ? (
          <Empty icon={Scale} title="No calls yet">
            <p>
              What Echelon answers for you, or recommends to you, is listed here with how it held.
            </p>
          </Empty>
        ) : (
          <div className="stack">
            {calls.map((call) => (
              <CallCard key={`${call.runId} ${call.id}`} runId={call.runId} call={call}>
                <Link href={`/runs/${call.runId}/tree?node=${call.nodeId}`}>{call.runTitle}</Link>{' '}
                <span className="muted">
                  · <Ago at={call.at} />
                </span>
              </CallCard>
            ))}
            {query.hasNextPage && (
              <button className="button" onClick={() => void query.fetchNextPage()}>
                Older calls
              </button>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
