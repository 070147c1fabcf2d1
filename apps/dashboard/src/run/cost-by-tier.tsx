import { formatUsd } from '@echelon/domain';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../shell/session';
import { Tier, tierColour } from '../tree/marks';
import { Meter, Section } from '../ui/parts';
import { Loaded } from '../ui/states';
import { useRun } from './live-run';

const REFRESH_MS = 2000;

export function CostByTier(): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const query = useQuery({
    queryKey: [run.id, 'spend', run.end !== null],
    queryFn: () => client.spend(run.id),
    refetchInterval: run.end ? false : REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  return (
    <Section title="Cost by tier">
      <Loaded query={query}>
        {({ byTier }) => {
          const total = Object.values(byTier).reduce((sum, usd) => sum + usd, 0) || 1;
          return run.ladder.tiers.map((tier) => (
            <div key={tier} className="share">
              <Tier name={tier} />
              <Meter share={(byTier[tier] ?? 0) / total} colour={tierColour(run, tier)} />
              <span className="figure">{formatUsd(byTier[tier] ?? 0)}</span>
            </div>
          ));
        }}
      </Loaded>
    </Section>
  );
}
