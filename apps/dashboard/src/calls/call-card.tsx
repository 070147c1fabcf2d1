import { type Call, type Grade, gradeOf, isStanding, listSome } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { ThumbsDown, ThumbsUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { queries } from '../shell/queries';
import { useClient } from '../shell/session';
import { Field, Form } from '../ui/form';
import { Prose } from '../ui/prose';
import { Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';

const KINDS = { answer: 'Answered for you', recommendation: 'Recommended' };
const GRADES = [
  { grade: 'validated', label: 'It was right', icon: ThumbsUp },
  { grade: 'contradicted', label: 'It was wrong', icon: ThumbsDown },
] as const;

const refresh = (): Promise<void> => queries.invalidateQueries({ queryKey: ['self-audit'] });

export function CallCard({
  runId,
  call,
  children,
}: {
  runId: string;
  call: Call;
  /** Where it was made. */
  children?: ReactNode;
}): ReactNode {
  const client = useClient();
  const [isOverturning, setOverturning] = useState(false);
  const grading = useMutation({
    mutationFn: (grade: Grade) => client.selfAudit.grade(runId, call.id, { grade }),
    onSuccess: refresh,
  });
  const { kind, question, paths, said, reason, hindsight, byPerson } = call;
  const grade = gradeOf(call);
  const stands = isStanding(call);

  return (
    <article className="card stack tight" aria-label={question}>
      <div className="heading top">
        <div className="strong">
          <Prose text={question} />
        </div>
        <span className={`tag ${grade === 'contradicted' ? 'danger' : grade ? 'success' : ''}`}>
          {grade ?? 'not graded'}
          {byPerson && ' by a person'}
        </span>
      </div>
      {paths.length > 0 && <p className="muted">It asked to change {listSome(paths, 20)}.</p>}
      <p className="verbatim">
        <span className="muted">{KINDS[kind]}:</span> {said}
      </p>
      <p className="muted">
        {reason} {(byPerson ?? hindsight)?.reason}
      </p>
      <div className="heading wrapping">
        <span className="clip">{children}</span>
        <div className="actions">
          {stands && !isOverturning && (
            <SteerButton className="button small" onClick={() => setOverturning(true)}>
              Overturn…
            </SteerButton>
          )}
          {GRADES.map(({ grade: given, label, icon: Icon }) => (
            <SteerButton
              key={given}
              className="chip icon"
              aria-label={label}
              title={label}
              aria-pressed={byPerson?.grade === given}
              onClick={() => grading.mutate(given)}
            >
              <Icon />
            </SteerButton>
          ))}
        </div>
      </div>
      {grading.error && <Notice tone="danger">{grading.error.message}</Notice>}
      {stands && isOverturning && (
        <Overturn runId={runId} call={call} onClose={() => setOverturning(false)} />
      )}
    </article>
  );
}

function Overturn({
  runId,
  call,
  onClose,
}: {
  runId: string;
  call: Call;
  onClose: () => void;
}): ReactNode {
  const client = useClient();
  const [answer, setAnswer] = useState('');
  const overturn = useMutation({
    mutationFn: () => client.selfAudit.overturn(runId, call.id, answer),
    onSuccess: refresh,
  });
  const paths = call.paths.length > 0 ? 'Only "allow" grants the paths. ' : '';
  return (
    <Form action={overturn} onSubmit={overturn.mutate}>
      <Field
        label="Your answer"
        hint={`${paths}The leaf is done again with it, and what depends on it is reconsidered.`}
      >
        <textarea
          autoFocus
          required
          value={answer}
          onChange={({ target }) => setAnswer(target.value)}
        />
      </Field>
      <div className="actions end">
        <button type="button" className="button quiet" onClick={onClose}>
          Cancel
        </button>
        <button className="button primary">Overturn</button>
      </div>
    </Form>
  );
}
