// Choosing the priority that a run serves.
import { type Priority, rankOf } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { ChevronDown, Flag } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { useClient, useWhyNot } from '../shell/session';
import { Field } from '../ui/form';
import { MenuChoice } from '../ui/menu';
import { refreshBoard, usePriorities } from './queries';

const NONE = 'No priority';
const RUN_PAGE_REFRESH_MS = 15_000;

/** For a new run. Nothing, while there is nothing to choose. */
export function PriorityField(select: ComponentProps<'select'> & { value: string }): ReactNode {
  const priorities = usePriorities().data ?? [];
  const chosen = priorities.find(({ id }) => id === select.value);
  if (priorities.length === 0 && !select.value) return null;
  return (
    <Field
      label="Priority"
      hint={chosen?.description ?? 'Rank decides who gets workers when they are short.'}
    >
      <select {...select}>
        <option value="">{NONE}</option>
        {priorities.map(({ id }, rank) => (
          <option key={id} value={id}>
            {rank + 1}. {id}
          </option>
        ))}
        {select.value && !chosen && <option value={select.value}>{dropped(select.value)}</option>}
      </select>
    </Field>
  );
}

/** In a run's header. */
export function RunPriority(): ReactNode {
  const { run, view } = useRun();
  const { data: priorities } = usePriorities(run.end ? undefined : RUN_PAGE_REFRESH_MS);
  if (!run.end) {
    return (
      priorities && <PriorityMenu runId={run.id} priority={view.priority} priorities={priorities} />
    );
  }
  return (
    view.priority !== null && (
      <span title="Its priority">
        <Flag />
        {view.priority}
      </span>
    )
  );
}

export function PriorityMenu({
  runId,
  priority,
  priorities,
}: {
  runId: string;
  priority: string | null;
  priorities: Priority[];
}): ReactNode {
  const client = useClient();
  const whyNot = useWhyNot();
  const change = useMutation({
    mutationFn: (id: string) => client.board.prioritise(runId, id || null),
    onSettled: refreshBoard,
  });
  if (priority === null && priorities.length === 0) return <span />;
  const isDropped = priority !== null && rankOf(priority, priorities) === null;
  const label = isDropped ? dropped(priority) : (priority ?? NONE);

  return (
    <span className="priority-menu">
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger
          className="button quiet small"
          aria-label={`Priority: ${label}`}
          disabled={whyNot !== null}
          title={whyNot ?? 'Change its priority'}
        >
          <Flag />
          <span className={isDropped ? 'clip warning-text' : 'clip'}>{label}</span>
          <ChevronDown />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="popup menu" align="start" collisionPadding={8}>
            <DropdownMenu.RadioGroup value={priority ?? ''} onValueChange={change.mutate}>
              {[...priorities, { id: '', description: 'Below every priority' }].map((each) => (
                <MenuChoice key={each.id} value={each.id} title={each.description}>
                  {each.id || NONE}
                </MenuChoice>
              ))}
            </DropdownMenu.RadioGroup>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {change.error && (
        <small role="alert" className="warning-text">
          {change.error.message}
        </small>
      )}
    </span>
  );
}

function dropped(id: string): string {
  return `${id} (not on the list)`;
}
