import type { Client, RunPage } from '@echelon/client';
import { formatUsd, needsAnswer, type RunSummary, UNFINISHED } from '@echelon/domain';
import { useInfiniteQuery } from '@tanstack/react-query';
import { GitBranch, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { NEEDS } from '../attention/needs';
import { useNotifications } from '../shell/notifications';
import { Page } from '../shell/page';
import { useClient } from '../shell/session';
import { Ago } from '../ui/ago';
import { Empty, Loaded } from '../ui/states';
import { StatusIcon } from '../ui/status';
import { repoName } from './repo-name';

const REFRESH_MS = 3000;
const GROUPS = ['Needs you', 'Under way', 'Ended'] as const;

function groupOf({ attention, status }: RunSummary): (typeof GROUPS)[number] {
  if (attention.some(needsAnswer)) return 'Needs you';
  return status === 'running' || status === 'paused' ? 'Under way' : 'Ended';
}

export function RunList(): ReactNode {
  const client = useClient();
  const query = useInfiniteQuery({
    queryKey: ['runs'],
    queryFn: ({ pageParam }) => (pageParam ? client.list(pageParam) : firstPage(client)),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: eachRunOnce,
    refetchInterval: REFRESH_MS,
    refetchIntervalInBackground: true,
  });
  const runs = query.data;
  useNotifications(runs);
  const count = runs?.flatMap((run) => run.attention).filter(needsAnswer).length;

  return (
    <Page title="Runs" count={count} isOffline={runs && query.isError}>
      <main className="scroll">
        <div className="column wide">
          <header className="heading">
            <h1>Runs</h1>
            <Link href="/new" className="button primary">
              <Plus />
              New run
            </Link>
          </header>
          <Loaded query={query}>{(all) => <Groups runs={all} />}</Loaded>
          {query.hasNextPage && (
            <button className="button" onClick={() => void query.fetchNextPage()}>
              Older runs
            </button>
          )}
        </div>
      </main>
    </Page>
  );
}

/** With every run that has not ended, since an old one may need a person as much as a new one. */
async function firstPage(client: Client): Promise<RunPage> {
  const page = await client.list();
  if (page.next === null) return page;
  for await (const run of client.allRuns(UNFINISHED)) page.runs.push(run);
  return page;
}

function eachRunOnce({ pages }: { pages: RunPage[] }): RunSummary[] {
  return [...new Map(pages.flatMap(({ runs }) => runs).map((run) => [run.id, run])).values()];
}

function Groups({ runs }: { runs: RunSummary[] }): ReactNode {
  if (runs.length === 0) {
    return (
      <Empty icon={GitBranch} title="No runs yet">
        <p>Say what you want changed in a repository, and get back one reviewed branch.</p>
        <Link href="/new" className="button">
          Start the first run
        </Link>
      </Empty>
    );
  }
  return GROUPS.map((group) => {
    const members = runs.filter((run) => groupOf(run) === group);
    return (
      members.length > 0 && (
        <section key={group} className="list" aria-label={group}>
          <h2>
            {group} <span className="muted">{members.length}</span>
          </h2>
          {members.map((run) => (
            <Row key={run.id} run={run} />
          ))}
        </section>
      )
    );
  });
}

function Row({ run }: { run: RunSummary }): ReactNode {
  const [first, ...others] = run.attention;
  return (
    <Link href={`/runs/${run.id}`} className="run-row">
      <StatusIcon status={run.status} />
      <span className="run-title">
        <b className="clip">{run.title}</b>
        {first && (
          <span className={first.kind === 'poll' ? 'tag' : 'tag warning'}>
            {NEEDS[first.kind]}
            {others.length > 0 && ` +${others.length}`}
          </span>
        )}
      </span>
      <span className="muted capital wide-only">{run.status}</span>
      <span className="muted clip wide-only" title={run.repo}>
        {repoName(run)}
      </span>
      <span className="figure">
        {formatUsd(run.spentUsd)}
        {run.budgetUsd !== null && (
          <span className="muted wide-only"> / {formatUsd(run.budgetUsd)}</span>
        )}
      </span>
      <span className="muted figure wide-only">
        <Ago at={run.createdAt} />
      </span>
    </Link>
  );
}
