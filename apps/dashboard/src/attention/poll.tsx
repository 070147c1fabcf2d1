import type { Attention } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Form } from '../ui/form';
import { useAnswering } from './answering';

const RATINGS = [1, 2, 3, 4, 5];

export function Poll({ item }: { item: Attention & { kind: 'poll' } }): ReactNode {
  const { draft, fill, send, action } = useAnswering(item);
  const { ratings = item.questions.map(() => 0) } = draft;
  return (
    <Form action={action} onSubmit={() => send({ ratings })}>
      {item.questions.map((question, index) => (
        <div key={question} className="heading" role="radiogroup" aria-label={question}>
          {question}
          <span className="ratings">
            {RATINGS.map((rating) => (
              <label key={rating}>
                <input
                  type="radio"
                  required
                  name={question}
                  checked={ratings[index] === rating}
                  onChange={() => fill({ ratings: ratings.with(index, rating) })}
                />
                {rating}
              </label>
            ))}
          </span>
        </div>
      ))}
      <div className="heading">
        <span className="muted">1 is not at all, 5 is fully.</span>
        <button className="button primary">Send ratings</button>
      </div>
    </Form>
  );
}
