import { ProblemError, type RunUpdate } from '@echelon/client';
import type { Attention, RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import type { Feed } from '../feed';
import type { Connection } from '../stack/connect';
import { tell } from '../view/output';
import { pageFor } from '../view/page';
import { plain } from '../view/text';
import { askApproval, askPlan } from './approvals';
import type { Asking, Result } from './asking';
import { askEscalation, askGoal, askQuestion } from './goal';
import { Prompts } from './prompts';
import { askBudget, askStuck } from './stops';

class Closed extends Error {}

/** Puts one item to the person. After a refusal it is still open, so the caller asks again. */
export async function attend(
  connection: Connection,
  feed: Feed,
  { view, run }: RunUpdate,
  item: Attention,
): Promise<Result> {
  const { client } = connection;
  const isGone = ({ attention }: RunView): boolean => attention.every(({ id }) => id !== item.id);
  const open = new AbortController();
  feed
    .until((update) => isGone(update.view), open.signal)
    .then(
      () => open.abort(new Closed()),
      (error: unknown) => open.abort(error),
    );

  const page = pageFor(process.stderr);
  const asking: Asking = {
    ...{ connection, view, run, page, signal: feed.signal, prompts: new Prompts(open.signal) },
    send: (answer) => client.answer(view.id, item.id, answer),
  };
  try {
    return await ask(asking, item);
  } catch (error) {
    if (!(error instanceof Closed || isRefusal(error))) throw error;
    const now = await client.get(view.id);
    const news = isGone(now) ? 'That was settled elsewhere, so it needs no answer.' : error.message;
    tell(page.paint('yellow', plain(news)));
    return now;
  } finally {
    open.abort();
  }
}

function ask(asking: Asking, item: Attention): Promise<Result> {
  switch (item.kind) {
    case 'question':
      return askQuestion(asking, item);
    case 'escalation':
      return askEscalation(asking, item);
    case 'goal':
      return askGoal(asking, item);
    case 'plan':
      return askPlan(asking, item);
    case 'approval':
      return askApproval(asking, item);
    case 'stuck':
      return askStuck(asking, item);
    case 'budget':
      return askBudget(asking, item);
    case 'poll':
      // It is asked once the branch has been printed.
      return Promise.resolve('later');
  }
}

function isRefusal(error: unknown): error is Error {
  const status = error instanceof ProblemError ? error.problem.status : null;
  return error instanceof SetupError || status === 400 || status === 409;
}
