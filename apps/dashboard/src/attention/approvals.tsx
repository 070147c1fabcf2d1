import { type Attention, counted, formatUsd, nodeOf, ROOT } from '@echelon/domain';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { Form } from '../ui/form';
import { ListSection } from '../ui/parts';
import { Prose } from '../ui/prose';
import { type Answering, useAnswering } from './answering';

export function GoalApproval({ item }: { item: Attention & { kind: 'goal' } }): ReactNode {
  const { title, brief, criteria, assumptions } = item.goal;
  const answering = useAnswering(item);
  const { prompt } = answering.draft;
  const isReworded = prompt !== undefined && prompt !== brief;
  return (
    <ApprovalForm
      answering={answering}
      approve={isReworded ? 'Approve my wording' : 'Approve goal'}
      more={isReworded ? { prompt } : {}}
    >
      <div className="heading">
        <p className="lead">{title}</p>
        <button
          type="button"
          className="button quiet small"
          onClick={() => answering.fill({ prompt: prompt === undefined ? brief : undefined })}
        >
          {prompt === undefined && <Pencil />}
          {prompt === undefined ? 'Edit' : 'Discard edit'}
        </button>
      </div>
      {prompt === undefined ? (
        <Prose text={brief} />
      ) : (
        <textarea
          className="tall"
          aria-label="Goal"
          required
          autoFocus
          value={prompt}
          onChange={({ target }) => answering.fill({ prompt: target.value })}
        />
      )}
      <div className="pair">
        <ListSection title="Done when" items={criteria} />
        <ListSection title="Assuming" items={assumptions} />
      </div>
    </ApprovalForm>
  );
}

export function PlanApproval({ item }: { item: Attention }): ReactNode {
  const { run, view } = useRun();
  const leaves = view.nodes.filter(({ kind }) => kind === 'leaf').length;
  return (
    <ApprovalForm answering={useAnswering(item)} approve="Approve plan">
      <p className="lead">
        {counted(leaves, 'leaf', 'leaves')}, forecast at {formatUsd(view.forecastUsd ?? 0)}
      </p>
      <Prose text={nodeOf(run, ROOT).plan?.summary ?? ''} />
      <p className="muted">Nothing has executed yet. Open a node to read or edit its brief.</p>
    </ApprovalForm>
  );
}

export function WorkApproval({ item }: { item: Attention }): ReactNode {
  const report = nodeOf(useRun().run, item.nodeId).work?.report;
  return (
    <ApprovalForm answering={useAnswering(item)} approve="Approve">
      <Prose text={report?.summary ?? 'It has passed its other gates.'} />
    </ApprovalForm>
  );
}

function ApprovalForm({
  answering,
  approve,
  more,
  children,
}: {
  answering: Answering;
  approve: string;
  more?: { prompt?: string };
  children: ReactNode;
}): ReactNode {
  const { draft, fill, send, action } = answering;
  const give = (approved: boolean): void => send({ approved, note: draft.note, ...more });
  return (
    <Form action={action} onSubmit={() => give(true)}>
      {children}
      <div className="reply">
        <textarea
          rows={1}
          aria-label="Note"
          placeholder="A note for the agents (optional)"
          value={draft.note ?? ''}
          onChange={({ target }) => fill({ note: target.value })}
          // A note is mostly written to send work back, so no shortcut from here approves it.
          onKeyDown={(event) => event.key === 'Enter' && event.stopPropagation()}
        />
        <div className="actions">
          <button type="button" className="button" onClick={() => give(false)}>
            Send back
          </button>
          <button className="button primary">{approve}</button>
        </div>
      </div>
    </Form>
  );
}
