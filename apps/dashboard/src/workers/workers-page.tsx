import { counted, type FleetView, PLAIN, unique } from '@echelon/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Page } from '../shell/page';
import { useClient } from '../shell/session';
import { Section, Some } from '../ui/parts';
import { Prose } from '../ui/prose';
import { Loaded, Notice } from '../ui/states';
import { Slots } from './slots';

const REFRESH_MS = 3000;

export function WorkersPage(): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['workers'],
    queryFn: () => client.fleet.get(),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Page title="Workers" isOffline={query.data && query.isError}>
      <main className="scroll">
        <div className="column wide">
          <h1>Workers</h1>
          <Loaded query={query}>
            {({ workers, queues, limitedModels }) => (
              <div className="sections">
                <Uncovered queues={queues} />
                <LimitedModels limitedModels={limitedModels} />
                <Queues queues={queues} />
                <Workers workers={workers} />
              </div>
            )}
          </Loaded>
        </div>
      </main>
    </Page>
  );
}

function Uncovered({ queues }: Pick<FleetView, 'queues'>): ReactNode {
  const reasons = queues.flatMap(({ reason }) => reason ?? []);
  if (reasons.length === 0) return null;
  return (
    <Section title="No attested worker" aside={<small>{counted(reasons.length, 'queue')}</small>}>
      <Some items={reasons} page={4}>
        {(reason) => (
          <Notice key={reason} tone="warning">
            <Prose text={reason} />
          </Notice>
        )}
      </Some>
    </Section>
  );
}

function LimitedModels({ limitedModels }: Pick<FleetView, 'limitedModels'>): ReactNode {
  if (limitedModels.length === 0) return null;
  return (
    <Section title="Rate limits">
      {limitedModels.map(({ model, permits, inFlight, blockedUntil }) => (
        <Notice key={model}>
          <code>{model}</code> takes{' '}
          {blockedUntil && `no calls until ${new Date(blockedUntil).toLocaleTimeString()}, then `}
          {counted(permits, 'call')} at once from all workers, with {inFlight} in flight.
        </Notice>
      ))}
    </Section>
  );
}

function Queues({ queues }: Pick<FleetView, 'queues'>): ReactNode {
  const services = unique(queues.map(({ service }) => service));
  const tiers = [...unique(queues.flatMap(({ tier }) => tier ?? [])), null];
  return (
    <Section title="Queues" aside={<small>Busy slots. Plain steps use no model</small>}>
      <div className="list scroll" tabIndex={0}>
        <table className="matrix">
          <thead>
            <tr>
              <th>Service</th>
              {tiers.map((tier) => (
                <th key={tier}>{tier ?? PLAIN}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {services.map((service) => (
              <tr key={service}>
                <th scope="row">{service}</th>
                {tiers.map((tier) => {
                  const queue = queues.find(
                    (each) => each.service === service && each.tier === tier,
                  );
                  return <td key={tier}>{queue && <Cell {...queue} />}</td>;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

function Cell({ state, reason, busy, slots }: FleetView['queues'][number]): ReactNode {
  if (reason === null) return <Slots busy={busy} slots={slots} />;
  return (
    <span className={state === 'unfit' ? 'tag danger' : 'tag warning'} title={reason}>
      {state}
    </span>
  );
}

function Workers({ workers }: Pick<FleetView, 'workers'>): ReactNode {
  const attested = workers.filter((worker) => worker.attested).length;
  const troubledFirst = workers.toSorted((a, b) => b.problems.length - a.problems.length);
  return (
    <Section
      title="Each worker"
      aside={
        <small>
          {workers.length > 0 ? `${attested} of ${workers.length} attested` : 'None is running'}
        </small>
      }
    >
      <div className="pair cards">
        <Some items={troubledFirst} page={24}>
          {(worker) => <Worker key={worker.id} {...worker} />}
        </Some>
      </div>
    </Section>
  );
}

function Worker(worker: FleetView['workers'][number]): ReactNode {
  const { id, service, attested, problems, toolchains, queues } = worker;
  const isWhole = attested && problems.length === 0;
  return (
    <article className="card stack tight" aria-label={id}>
      <div className="heading">
        <h4 className="capital">{service}</h4>
        <span className={`tag ${isWhole ? 'success' : attested ? 'warning' : 'danger'}`}>
          {isWhole ? 'attested' : attested ? 'partly attested' : 'not attested'}
        </span>
      </div>
      <code className="muted">{id}</code>
      <div className="chips">
        {queues.map(({ tier, attested: isFit, busy, slots }) => (
          <span key={tier} className={isFit ? (busy > 0 ? 'tag accent' : 'tag') : 'tag danger'}>
            {tier ?? PLAIN} {isFit ? `${busy}/${slots}` : 'off'}
          </span>
        ))}
      </div>
      {problems.map((problem) => (
        <Prose key={problem} text={problem} />
      ))}
      {toolchains.length > 0 && <small>Toolchains: {toolchains.join(', ')}</small>}
    </article>
  );
}
