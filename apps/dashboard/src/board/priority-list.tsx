import { type BoardView, counted, type Priority } from '@echelon/domain';
import { ArrowDown, ArrowUp, type LucideIcon, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useWhyNot } from '../shell/session';
import { Section } from '../ui/parts';
import { Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';
import { type ListChange, moved, useListChange } from './list-change';
import { PriorityForm } from './priority-form';

export function PriorityList({ board: { priorities, runs } }: { board: BoardView }): ReactNode {
  const change = useListChange();
  const adding = useOpener();
  const [removed, setRemoved] = useState<{ priority: Priority; rank: number } | null>(null);
  const remove = (priority: Priority, rank: number): void =>
    change.mutate((list) => list.filter(({ id }) => id !== priority.id), {
      onSuccess: () => setRemoved({ priority, rank }),
    });

  return (
    <Section
      title="Priorities"
      aside={
        <SteerButton
          ref={adding.button}
          className="button quiet small trailing"

          onClick={adding.open}
        >
          <Plus />
          Add a priority
        </SteerButton>
      }
    >
      {priorities.length === 0 ? (
        <p className="muted">
          There are none, so all runs share the workers evenly. List what matters most, and its runs
          go first when workers are short.
        </p>
      ) : (
        <ol className="list rows">
          {priorities.map((priority, rank) => (
            <Row
              key={priority.id}
              priority={priority}
              rank={rank}
              isLast={rank === priorities.length - 1}
              runs={runs.filter((run) => run.rank === rank).length}
              change={change.mutate}
              onRemove={() => remove(priority, rank)}
            />
          ))}
        </ol>
      )}
      {change.error && <Notice tone="danger">{change.error.message}</Notice>}
      {removed && priorities.every(({ id }) => id !== removed.priority.id) && (
        <Notice key={removed.priority.id}>
          Removed <b>{removed.priority.id}</b>. Its runs go on, below every priority.{' '}
          <button
            autoFocus
            className="link"
            onClick={() =>
              change.mutate((list) => list.toSpliced(removed.rank, 0, removed.priority), {
                onSuccess: () => {
                  setRemoved(null);
                  adding.button.current?.focus();
                },
              })
            }
          >
            Undo
          </button>
        </Notice>
      )}
      {adding.isOpen && (
        <div className="card">
          <PriorityForm onClose={adding.close} />
        </div>
      )}
    </Section>
  );
}

interface RowProps {
  priority: Priority;
  rank: number;
  isLast: boolean;
  runs: number;
  change: (change: ListChange) => void;
  onRemove: () => void;
}

function Row({ priority, rank, isLast, runs, change, onRemove }: RowProps): ReactNode {
  const { id, description, criteria = [] } = priority;
  const canEdit = useWhyNot() === null;
  const editing = useOpener();
  const listed = [criteria].flat();
  return (
    <li className="priority" aria-label={id}>
      <span className="muted figure">{rank + 1}</span>
      {editing.isOpen ? (
        <PriorityForm old={priority} onClose={editing.close} />
      ) : (
        <div>
          <div className="heading">
            <span>
              <b>{id}</b> {runs > 0 && <span className="tag">{counted(runs, 'run')}</span>}
            </span>
            {canEdit && (
              <span className="tools">
                <Tool
                  icon={ArrowUp}
                  label={`Move ${id} up`}
                  isOff={rank === 0}
                  act={() => change(moved(id, -1))}
                />
                <Tool
                  icon={ArrowDown}
                  label={`Move ${id} down`}
                  isOff={isLast}
                  act={() => change(moved(id, 1))}
                />
                <Tool icon={Pencil} label={`Edit ${id}`} act={editing.open} ref={editing.button} />
                <Tool icon={Trash2} label={`Remove ${id}`} act={onRemove} />
              </span>
            )}
          </div>
          <p className="verbatim">{description}</p>
          {listed.length > 0 && (
            <ul className="bullets muted verbatim">
              {listed.map((criterion, index) => (
                <li key={index}>{criterion}</li>
              ))}
            </ul>
          )}
        </div>
      )}
    </li>
  );
}

interface ToolProps {
  icon: LucideIcon;
  label: string;
  isOff?: boolean;
  act: () => void;
  ref?: RefObject<HTMLButtonElement | null>;
}

/** Never `disabled`, which would drop the keyboard from a row that has reached the top. */
function Tool({ icon: Icon, label, isOff = false, act, ref }: ToolProps): ReactNode {
  return (
    <button
      ref={ref}
      className="button quiet small"
      aria-label={label}
      title={label}
      aria-disabled={isOff}
      onClick={() => isOff || act()}
    >
      <Icon />
    </button>
  );
}

interface Opener {
  isOpen: boolean;
  open: () => void;
  close: () => void;
  button: RefObject<HTMLButtonElement | null>;
}

/** A form that a button opens, and that hands the keyboard back to it. */
function useOpener(): Opener {
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    flushSync(() => setOpen(false));
    button.current?.focus();
  };
  return { isOpen, open: () => setOpen(true), close, button };
}
