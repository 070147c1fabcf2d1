import { isAbout, type RunView } from '@echelon/domain';
import { Draft } from '../draft';
import { goalText, type Item, logEnd, questionTitle } from '../view/item';
import { tell } from '../view/output';
import { block, section } from '../view/page';
import { type Asking, LATER, type Result } from './asking';

export async function askQuestion(
  asking: Asking,
  item: Item<'question' | 'escalation'>,
): Promise<RunView> {
  const { prompts, page, send } = asking;
  const { kind, options, recommended, reason } = item.form;
  const title = questionTitle(item);
  tell('');

  if (kind === 'text') {
    tell(page.paint('bold', block(page, title, '')));
    tell(page.paint('dim', block(page, `Enter takes the recommended answer. ${reason}`)));
    return send({
      answer: await prompts.write('Your answer:', { preset: recommended, required: true }),
    });
  }
  const choices = (kind === 'confirm' ? ['yes', 'no'] : options).map((value) =>
    value === recommended
      ? { value, name: `${value} (recommended)`, description: reason }
      : { value, name: value },
  );
  const other = { value: null, name: 'Something else…' };
  const chosen = await prompts.choose<string | null>(title, [...choices, other], recommended);
  return send({ answer: chosen ?? (await prompts.write('Your answer:', { required: true })) });
}

export async function askEscalation(asking: Asking, item: Item<'escalation'>): Promise<RunView> {
  const { connection, view, page } = asking;
  if (isAbout(item, 'baseline')) {
    tell(`\n${logEnd(await connection.client.stepLog(view.id, item.about.stepId), item, page)}`);
  }
  return askQuestion(asking, item);
}

export function askGoal(asking: Asking, { goal }: Item<'goal'>): Promise<Result> {
  const { connection, view, prompts, page, send } = asking;
  const draft = new Draft(connection.dataDir, goal.brief);
  tell(`\n${goalText(goal, page)}\n`);

  const decide = async (prompt?: string): Promise<Result> => {
    const choice = await prompts.choose(prompt ? 'Go on with your wording?' : 'Is this the goal?', [
      { value: 'approve', name: 'Approve', description: 'Planning starts.' },
      { value: 'edit', name: 'Edit it in your editor' },
      { value: 'reject', name: 'Send it back with a note', description: 'It is written again.' },
      // Putting it off would drop their wording.
      ...(prompt ? [] : [LATER]),
    ]);
    if (choice === 'later') return choice;
    if (choice === 'approve') return send({ approved: true, prompt });
    if (choice === 'reject') {
      const note = await prompts.write('What should change?', { required: !prompt });
      return send({ approved: false, note, prompt });
    }
    const wording = await draft.edit();
    tell(wording ? `\n${section(page, 'Your wording', wording)}\n` : 'The goal is unchanged.');
    return decide(wording ?? undefined);
  };
  return draft.keptThrough(decide, (path) =>
    connection.hint('edit', view.id, 'root', '--file', path),
  );
}
