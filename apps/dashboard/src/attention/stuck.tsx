import { type Attention, isWorthSkipping } from '@echelon/domain';
import { type ReactNode, useState } from 'react';
import { ConfirmCancel } from '../ui/confirm-cancel';
import { Form } from '../ui/form';
import { Prose } from '../ui/prose';
import { useAnswering } from './answering';

export function Stuck({ item }: { item: Attention }): ReactNode {
  const { draft, fill, send, action } = useAnswering(item);
  const [isCancelling, setCancelling] = useState(false);
  const { note = '' } = draft;
  return (
    <Form action={action} onSubmit={() => send({ action: 'retry', note })}>
      <Prose text={item.message} />
      <textarea
        rows={1}
        aria-label="Note"
        placeholder="A hint for the next attempt (optional)"
        value={note}
        onChange={({ target }) => fill({ note: target.value })}
      />
      <div className="actions">
        <button className="button primary">Retry</button>
        {isWorthSkipping(item) && (
          <button
            type="button"
            className="button"
            title="What depends on it is skipped too"
            onClick={() => send({ action: 'skip', note })}
          >
            Skip with dependents
          </button>
        )}
        <button type="button" className="button quiet" onClick={() => setCancelling(true)}>
          Cancel run…
        </button>
      </div>
      {isCancelling && (
        <ConfirmCancel
          onClose={() => setCancelling(false)}
          onConfirm={() => send({ action: 'cancel' })}
        />
      )}
    </Form>
  );
}
