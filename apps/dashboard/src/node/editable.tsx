import type { Edit, NodeVersion } from '@echelon/domain';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { Section } from '../ui/parts';
import { Prose } from '../ui/prose';
import { SteerButton } from '../ui/steer-button';
import { EditForm, useEditing } from './edit-form';

interface Props {
  title: string;
  tag?: string;
  node: NodeVersion;
  field: Edit['field'];
  risk?: number;
  /** Undefined while this version has none. An edit that was begun stays in view. */
  text: string | undefined;
}

/** An output of a model, which a person may rewrite in place. */
export function Editable({ title, tag, node, field, risk, text }: Props): ReactNode {
  const { run } = useRun();
  const editing = useEditing(node.id, field, risk);
  const isEditable = !node.ending && run.end?.status !== 'cancelled';
  const isEditing = editing.draft !== null && (!node.ending || !run.nodes.has(node.id));
  if (text === undefined && !isEditing) return null;
  const aside = (
    <>
      {node.editedByPerson.includes(field) ? <span className="tag accent">your words</span> : null}
      {tag && <span className={field === 'preview' ? 'tag warning' : 'tag'}>{tag}</span>}
      {isEditable && !editing.draft && (
        <SteerButton
          className="button quiet small trailing"

          aria-label={`Edit ${title.toLowerCase()}`}
          onClick={() => editing.start(text ?? '')}
        >
          <Pencil />
          Edit
        </SteerButton>
      )}
    </>
  );
  return (
    <Section title={title} aside={aside}>
      {isEditing ? (
        <EditForm editing={editing} label={title} unchanged={text} />
      ) : (
        <Prose text={text ?? ''} />
      )}
    </Section>
  );
}
