import { QueryClientProvider } from '@tanstack/react-query';
import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { BoardPage } from '../board/board-page';
import { SelfAuditPage } from '../calls/self-audit';
import { RunPage } from '../run/run-page';
import { NewRun } from '../runs/new-run';
import { RunList } from '../runs/run-list';
import { Boundary } from '../ui/boundary';
import { Empty, Loading } from '../ui/states';
import { WorkersPage } from '../workers/workers-page';
import { Page } from './page';
import { queries } from './queries';
import { ClientContext, useSession } from './session';
import { SignIn } from './sign-in';

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queries}>
      <Boundary>
        <Routes />
      </Boundary>
    </QueryClientProvider>
  );
}

function Routes(): ReactNode {
  const session = useSession();
  if (session.state === 'signing-in') return <Loading />;
  if (session.state === 'signed-out') return <SignIn reason={session.reason} />;
  return (
    <ClientContext value={session.client}>
      <Switch>
        <Route path="/" component={RunList} />
        <Route path="/runs" component={RunList} />
        <Route path="/new" component={NewRun} />
        <Route path="/board" component={BoardPage} />
        <Route path="/workers" component={WorkersPage} />
        <Route path="/self-audit" component={SelfAuditPage} />
        <Route path="/runs/:id/:view?">{({ id }) => <RunPage key={id} id={id} />}</Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no such page">
            <Link href="/">See all runs</Link>
          </Empty>
        </Page>
      </Switch>
    </ClientContext>
  );
}
