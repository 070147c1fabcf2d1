import type { Attention } from '@echelon/domain';
import { type ReactNode, useEffect, useRef } from 'react';
import { BudgetForm } from '../run/budget-form';
import { GoalApproval, PlanApproval, WorkApproval } from './approvals';
import { NEEDS } from './needs';
import { Poll } from './poll';
import { Question } from './question';
import { Stuck } from './stuck';

export function AttentionCard({ item }: { item: Attention }): ReactNode {
  const card = useRef<HTMLElement>(null);
  // The control that had the keyboard has gone with the item before, so this one takes it.
  useEffect(() => {
    if (item.kind !== 'poll' && document.activeElement === document.body) card.current?.focus();
  }, [item.kind]);
  return (
    <section
      ref={card}
      id={item.id}
      className="card attention stack"
      tabIndex={-1}
      aria-label={NEEDS[item.kind]}
    >
      <h2 className="eyebrow">
        {NEEDS[item.kind]}
        {item.kind === 'question' && ` ${item.number} of ${item.of}`}
      </h2>
      {bodyOf(item)}
    </section>
  );
}

function bodyOf(item: Attention): ReactNode {
  switch (item.kind) {
    case 'question':
    case 'escalation':
      return <Question item={item} />;
    case 'goal':
      return <GoalApproval item={item} />;
    case 'plan':
      return <PlanApproval item={item} />;
    case 'approval':
      return <WorkApproval item={item} />;
    case 'stuck':
      return <Stuck item={item} />;
    case 'poll':
      return <Poll item={item} />;
    case 'budget':
      return (
        <>
          <p>{item.message}</p>
          <BudgetForm />
        </>
      );
  }
}
