import type { Priority } from '@echelon/domain';
import type { ComponentProps, ReactNode } from 'react';
import { useDraft } from '../ui/draft';
import { Field, Form } from '../ui/form';
import { rewritten, useListChange } from './list-change';

type Values = Record<'id' | 'description' | 'criteria', string>;

/** Adds a priority, or changes `old`. An id stays as it is, since runs name it. */
export function PriorityForm({ old, onClose }: { old?: Priority; onClose: () => void }): ReactNode {
  const change = useListChange();
  const [draft, setDraft] = useDraft<Values>(`priority ${old?.id ?? ''}`);
  const lines = [old?.criteria ?? []].flat().join('\n');
  const values = draft ?? {
    id: old?.id ?? '',
    description: old?.description ?? '',
    criteria: lines,
  };
  const typed = (name: keyof Values): ComponentProps<'input'> & ComponentProps<'textarea'> => ({
    value: values[name],
    onChange: ({ target }: { target: { value: string } }) =>
      setDraft({ ...values, [name]: target.value }),
  });
  const close = (): void => {
    setDraft(null);
    onClose();
  };
  const save = (): void => {
    const listed = values.criteria.split('\n').flatMap((line) => line.trim() || []);
    const priority = {
      id: values.id.trim(),
      description: values.description.trim(),
      // Criteria that were given as one text are not split by an edit of something else.
      criteria: values.criteria === lines ? old?.criteria : listed,
    };
    change.mutate(old ? rewritten(priority) : (list) => [...list, priority], { onSuccess: close });
  };

  return (
    <Form action={change} onSubmit={save}>
      {old ? (
        <b>{old.id}</b>
      ) : (
        <Field label="Id" hint="A short name that runs give, such as checkout.">
          <input required autoFocus spellCheck={false} {...typed('id')} />
        </Field>
      )}
      <Field label="Description">
        <textarea required autoFocus={Boolean(old)} {...typed('description')} />
      </Field>
      <Field label="Criteria" hint="What must be true for it to be met, one to a line. Optional.">
        <textarea {...typed('criteria')} />
      </Field>
      <div className="actions end">
        <button type="button" className="button quiet" onClick={close}>
          Cancel
        </button>
        <button className="button primary">{old ? 'Save' : 'Add'}</button>
      </div>
    </Form>
  );
}
