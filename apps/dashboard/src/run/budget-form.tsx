import { isLimit } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useClient } from '../shell/session';
import { Field, Form } from '../ui/form';
import { useRun } from './live-run';

/** Sets new totals. For the limit that has paused the run, it suggests one. */
export function BudgetForm({ onDone }: { onDone?: () => void }): ReactNode {
  const { run, view } = useRun();
  const client = useClient();
  const { budget, pause } = run;
  const isAtLimit = isLimit(pause?.cause);
  const enough = Math.ceil(
    Math.max((budget.usd ?? 0) * 1.5, view.spentUsd + (view.predictedUsd ?? 0)),
  );
  const [usd, setUsd] = useState(`${pause?.cause === 'usd' ? enough : (budget.usd ?? '')}`);
  const [minutes, setMinutes] = useState(
    `${budget.minutes === null ? '' : budget.minutes * (pause?.cause === 'minutes' ? 2 : 1)}`,
  );
  const change = useMutation({
    mutationFn: () =>
      client.setBudget(run.id, {
        budgetUsd: usd ? Number(usd) : null,
        ...(minutes && { budgetMinutes: Number(minutes) }),
      }),
    onSuccess: onDone,
  });

  return (
    <Form action={change} onSubmit={change.mutate}>
      <div className="inline-fields">
        <Field label="Total in dollars">
          {/* Emptying a field must not lift a limit by accident. */}
          <input
            type="number"
            min="0"
            step="any"
            required={budget.usd !== null}
            placeholder="No limit"
            value={usd}
            onChange={({ target }) => setUsd(target.value)}
          />
        </Field>
        {budget.minutes !== null && (
          <Field label="Total minutes">
            <input
              type="number"
              min="0"
              step="any"
              required
              value={minutes}
              onChange={({ target }) => setMinutes(target.value)}
            />
          </Field>
        )}
        <button className={isAtLimit ? 'button primary' : 'button'}>
          {isAtLimit ? 'Top up and resume' : 'Set budget'}
        </button>
      </div>
    </Form>
  );
}
