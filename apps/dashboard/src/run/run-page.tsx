import { ProblemError } from '@echelon/client';
import { nearestAttention, needsAnswer, ROOT, shortId } from '@echelon/domain';
import { Compass } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link, Redirect } from 'wouter';
import { Desk } from '../attention/desk';
import { isRunWide } from '../attention/needs';
import { NodeDiff } from '../diff/node-diff';
import { NodePanel } from '../node/panel';
import { Previews } from '../previews/previews';
import { Result } from '../result/result';
import { useNotifications } from '../shell/notifications';
import { Page } from '../shell/page';
import { Timeline } from '../timeline/timeline';
import { useFolding } from '../tree/folding';
import { Graph } from '../tree/graph';
import { Outline } from '../tree/outline';
import { Boundary } from '../ui/boundary';
import { Empty, Failure, Loading } from '../ui/states';
import { useFollowing } from './following';
import { RunHeader } from './header';
import { RunContext, useRun } from './live-run';
import { usePlace } from './place';
import { useShortcuts } from './shortcuts';
import { ViewBar } from './view-bar';

export function RunPage({ id }: { id: string }): ReactNode {
  const { live, isOffline, outage, error } = useFollowing(id);
  useNotifications(useMemo(() => (live ? [live.view] : undefined), [live]));
  const isMissing = error instanceof ProblemError && error.problem.status === 404;

  return (
    <Page
      title={live?.view.title ?? 'Run'}
      crumb={<code title={id}>{shortId(id)}</code>}
      count={live?.view.attention.filter(needsAnswer).length}
      isOffline={isOffline}
    >
      {outage && (
        <div className="offline" role="status">
          {outage}
        </div>
      )}
      {live ? (
        <RunContext value={live}>
          <Workspace />
        </RunContext>
      ) : isMissing ? (
        <Empty icon={Compass} title="There is no such run">
          <Link href="/">See all runs</Link>
        </Empty>
      ) : error ? (
        <Failure title="This run could not be loaded" error={error} />
      ) : (
        <Loading />
      )}
    </Page>
  );
}

function Workspace(): ReactNode {
  const { run } = useRun();
  const place = usePlace();
  const folding = useFolding();
  useShortcuts();

  const views: Record<string, ReactNode> = {
    tree: <Outline folding={folding} />,
    graph: <Graph folding={folding} />,
    timeline: <Timeline />,
    changes: (
      <div className="scroll padded">
        <NodeDiff nodeId={ROOT} />
      </div>
    ),
    previews: <Previews />,
    result: <Result />,
  };
  if (!Object.hasOwn(views, place.view)) {
    const item = nearestAttention(run, ROOT);
    const node = place.node ?? (item && !isRunWide(item) ? item.nodeId : null);
    return (
      <Redirect
        replace
        to={place.href({ view: run.end?.status === 'succeeded' ? 'result' : 'tree', node })}
      />
    );
  }

  return (
    <>
      <RunHeader />
      <div className="workspace">
        <main>
          <ViewBar folding={folding} />
          <Desk />
          <Boundary key={place.view}>{views[place.view]}</Boundary>
        </main>
        {place.node && <NodePanel key={place.node} nodeId={place.node} />}
      </div>
    </>
  );
}
