import { formatPercent, formatUsd, isOverBudget, WARNING_SHARE } from '@echelon/domain';
import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { BudgetForm } from './budget-form';
import { CostByTier } from './cost-by-tier';
import { useRun } from './live-run';

export function CostBar(): ReactNode {
  const { run, view } = useRun();
  const [isOpen, setOpen] = useState(false);
  const { spentUsd, forecastUsd, budgetUsd } = view;
  const most = Math.max(spentUsd, forecastUsd ?? 0, budgetUsd ?? 0) || 1;
  const at = (usd: number): string => `${(100 * usd) / most}%`;
  const isNear = budgetUsd !== null && spentUsd >= budgetUsd * WARNING_SHARE;
  const isOver = isOverBudget(view);

  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger
        className="cost"
        data-near={isNear || run.pause?.cause === 'usd'}
        title="Cost and budget"
      >
        <span className="cost-figures">
          <b>{formatUsd(spentUsd)}</b>
          <span className="muted">
            {budgetUsd === null ? 'no limit' : `of ${formatUsd(budgetUsd)}`}
          </span>
          <span className={isOver ? 'forecast warning-text' : 'forecast muted'}>
            {forecastUsd !== null && `forecast ${formatUsd(forecastUsd)}`}
          </span>
          <ChevronDown />
        </span>
        <span className="meter" aria-hidden>
          <i className="predicted" style={{ width: at(forecastUsd ?? 0) }} />
          <i className="filled" style={{ width: at(spentUsd) }} />
          {forecastUsd !== null && forecastUsd < spentUsd && (
            <i className="notch" style={{ left: at(forecastUsd) }} />
          )}
          {budgetUsd !== null && (
            <i
              className="mark"
              title={`${formatPercent(WARNING_SHARE)} of the budget`}
              style={{ left: at(budgetUsd * WARNING_SHARE) }}
            />
          )}
          {isOver && (
            <i className="mark limit" title="The budget" style={{ left: at(budgetUsd ?? 0) }} />
          )}
        </span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popup cost-details"
          aria-label="Cost and budget"
          align="end"
          sideOffset={6}
          collisionPadding={8}
        >
          <dl className="ledger">
            <Line label="Spent" usd={spentUsd} />
            <Line label="Of which unconfirmed" usd={view.unconfirmedUsd || null} />
            <Line label="Forecast" usd={forecastUsd} />
            <Line
              label={`Warning at ${formatPercent(WARNING_SHARE)}`}
              usd={budgetUsd && budgetUsd * WARNING_SHARE}
            />
            <Line label="Budget" usd={budgetUsd} />
          </dl>
          <CostByTier />
          {!run.end && <BudgetForm onDone={() => setOpen(false)} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Line({ label, usd }: { label: string; usd: number | null }): ReactNode {
  return (
    usd !== null && (
      <>
        <dt>{label}</dt>
        <dd>{formatUsd(usd)}</dd>
      </>
    )
  );
}
