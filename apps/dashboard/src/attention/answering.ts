import type { Answer, AnyAnswer, Attention } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { useDraft } from '../ui/draft';
import type { Action } from '../ui/form';

export interface Answering {
  /** What the person has filled in so far. */
  draft: AnyAnswer;
  fill: (fields: AnyAnswer) => void;
  send: (answer: Answer) => void;
  action: Action;
}

export function useAnswering(item: Attention): Answering {
  const { run } = useRun();
  const client = useClient();
  const [draft, setDraft] = useDraft<AnyAnswer>(`${run.id} ${item.id}`);
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: (answer: Answer) => client.answer(run.id, item.id, answer),
  });
  // An answered item stays in view until its closing event arrives.
  const isSent = isPending || isSuccess;
  return {
    draft: draft ?? {},
    fill: (fields) => setDraft({ ...draft, ...fields }),
    send: (answer) => !isSent && mutate(answer),
    action: { isPending: isSent, error },
  };
}
