import { type Attention, isAbout } from '@echelon/domain';
import type { ReactNode } from 'react';
import { StepLog } from '../node/step-log';
import { Form, Option } from '../ui/form';
import { Fold } from '../ui/parts';
import { Prose } from '../ui/prose';
import { useAnswering } from './answering';

export function Question({
  item,
}: {
  item: Attention & { kind: 'question' | 'escalation' };
}): ReactNode {
  const { kind, label, recommended, reason } = item.form;
  const { draft, fill, send, action } = useAnswering(item);
  const options = kind === 'confirm' ? ['yes', 'no'] : kind === 'choice' ? item.form.options : [];
  // Their own words are kept apart, so that typing "no, …" does not pick "no" on the way.
  const { note: own = options.length > 0 ? '' : recommended, answer: chosen = recommended } = draft;
  const other = isAbout(item, 'baseline')
    ? 'Or the command to use instead'
    : 'Or in your own words';

  return (
    <Form action={action} onSubmit={() => send({ answer: own.trim() || chosen })}>
      <div className="lead">
        <Prose text={label} />
      </div>
      {isAbout(item, 'baseline') && (
        <Fold summary="Its output">
          <StepLog stepId={item.about.stepId} command={item.about.command} />
        </Fold>
      )}
      {isAbout(item, 'question') && (
        <p className="muted">Why you are asked: {item.about.unmet.join(' ')}</p>
      )}
      {isAbout(item, 'board') && <p className="muted">The run does not wait for your answer.</p>}
      {options.length > 0 ? (
        <div className="choices" role="radiogroup" aria-label={label}>
          {options.map((option) => (
            <Option
              key={option}
              type="radio"
              name={item.id}
              checked={!own.trim() && option === chosen}
              onChange={() => fill({ answer: option, note: '' })}
              label={
                <>
                  {option}{' '}
                  {option === recommended && <span className="tag accent">Recommended</span>}
                </>
              }
              hint={option === recommended ? reason : undefined}
            />
          ))}
          {!isAbout(item, 'board') && (
            <input
              aria-label={other}
              placeholder={other}
              value={own}
              onChange={({ target }) => fill({ note: target.value })}
            />
          )}
        </div>
      ) : (
        <>
          <textarea
            aria-label="Your answer"
            required
            value={own}
            onChange={({ target }) => fill({ note: target.value })}
          />
          <p className="muted">
            Recommended: {recommended} — {reason}
          </p>
        </>
      )}
      <div className="reply">
        <button className="button primary">Answer</button>
      </div>
    </Form>
  );
}
