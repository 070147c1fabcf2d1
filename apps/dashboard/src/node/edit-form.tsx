import { type Edit, EFFECT_WORDS, EFFECTS, reachOf } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { NodeLink } from '../tree/marks';
import { useDraft } from '../ui/draft';
import { Form } from '../ui/form';
import { Some } from '../ui/parts';
import { Notice } from '../ui/states';

interface Draft {
  /** Null has the work done again, with no words. */
  text: string | null;
  /** The version that the person read. */
  version: number;
}

interface Editing {
  target: { nodeId: string; field: Edit['field']; risk?: number };
  draft: Draft | null;
  setDraft: (draft: Draft | null) => void;
  start: (text: string | null) => void;
}

export function useEditing(
  nodeId: string,
  field: Edit['field'],
  risk?: number,
  place = 'panel',
): Editing {
  const { run } = useRun();
  const [draft, setDraft] = useDraft<Draft>([run.id, nodeId, field, risk, place].join(' '));
  const start = (text: string | null): void =>
    setDraft({ text, version: run.nodes.get(nodeId)?.version ?? 1 });
  return { target: { nodeId, field, risk }, draft, setDraft, start };
}

/** Shows which nodes an edit will reach, and then saves it. */
export function EditForm({
  editing,
  label,
  unchanged = '',
}: {
  editing: Editing;
  label: string;
  unchanged?: string;
}): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const { target, setDraft } = editing;
  const { nodeId, field, risk } = target;
  const draft = editing.draft!;
  const version = run.nodes.get(nodeId)?.version ?? draft.version;
  // The reach does not depend on the words.
  const reach = useMemo(
    () => reachOf(run, { nodeId, field, risk, version, value: '' }),
    [run, nodeId, field, risk, version],
  );
  const save = useMutation({
    mutationFn: () =>
      client.edit(run.id, { ...target, version: draft.version, value: draft.text } as Edit),
    onSuccess: () => setDraft(null),
  });
  const isStale = version !== draft.version && !save.isPending;
  const isReady = !isStale && !('refused' in reach) && draft.text !== unchanged;

  return (
    <Form action={save} onSubmit={() => isReady && save.mutate()}>
      {draft.text === null ? (
        <p>This rejects the result, and has the work done again.</p>
      ) : (
        <textarea
          className="tall"
          aria-label={label}
          placeholder={label}
          required
          autoFocus
          value={draft.text}
          onChange={(event) => setDraft({ ...draft, text: event.target.value })}
        />
      )}
      {isStale && (
        <Notice tone="warning">
          This node has moved on to version {version} since you began. Your words are kept.{' '}
          <button type="button" className="link" onClick={() => setDraft({ ...draft, version })}>
            Apply them to version {version}
          </button>
        </Notice>
      )}
      {'refused' in reach ? (
        <Notice tone="danger">{reach.message}</Notice>
      ) : (
        <section className="reach" aria-label="What this will reach">
          <h4>What this will reach{run.end && '. It reopens the run.'}</h4>
          {EFFECTS.filter((effect) => reach[effect].length > 0).map((effect) => (
            <div key={effect} role="group" aria-label={EFFECT_WORDS[effect]}>
              <small>{EFFECT_WORDS[effect]}</small>
              <Some items={reach[effect]} page={5}>
                {(id) => <NodeLink key={id} id={id} />}
              </Some>
            </div>
          ))}
        </section>
      )}
      <div className="actions">
        <button
          className={draft.text === null ? 'button destructive' : 'button primary'}
          disabled={!isReady}
        >
          {draft.text === null
            ? 'Do it again'
            : `Save as version ${(isStale ? version : draft.version) + 1}`}
        </button>
        <button
          type="button"
          className="button quiet"
          autoFocus={draft.text === null}
          onClick={() => setDraft(null)}
        >
          Discard
        </button>
      </div>
    </Form>
  );
}
