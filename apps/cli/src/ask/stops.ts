// The items that stop work: a stuck node, and a spent budget.
import { type Attention, formatUsd, isLimit, isWorthSkipping } from '@echelon/domain';
import { changeOf, isLimitFlag, LIMIT_HELP } from '../parsers';
import { stuckText } from '../view/item';
import { suggestedLimit } from '../view/next-steps';
import { tell } from '../view/output';
import { block } from '../view/page';
import { type Asking, LATER, type Result } from './asking';
import type { Choice } from './prompts';

const SKIP: Choice<'skip'> = {
  value: 'skip',
  name: 'Skip it',
  description: 'What depends on it is left out too.',
};
const CANCEL: Choice<'cancel'> = {
  value: 'cancel',
  name: 'Cancel the run',
  description: 'It ends for good, and delivers nothing more.',
};

export async function askStuck({ prompts, page, send }: Asking, item: Attention): Promise<Result> {
  tell(`\n${stuckText(item, page)}\n`);
  const action = await prompts.choose(`What should become of ${item.nodeId}?`, [
    { value: 'retry', name: 'Try again', description: 'You can add guidance.' },
    ...(isWorthSkipping(item) ? [SKIP] : []),
    LATER,
    CANCEL,
  ]);
  if (action === 'later') return action;
  const note = action === 'retry' ? await prompts.write('Any guidance? Enter for none:') : '';
  return send({ action, note });
}

export async function askBudget(asking: Asking, { message }: Attention): Promise<Result> {
  const { connection, view, prompts, page } = asking;
  const cause = view.pauseCause;
  const limit = isLimit(cause) ? cause : null;
  const { forecastUsd } = view;
  const forecast = forecastUsd === null ? '' : ` The forecast is ${formatUsd(forecastUsd)}.`;
  tell(`\n${page.paint('yellow', block(page, message + forecast, ''))}\n`);

  const choice = await prompts.choose('The run is paused.', [
    { value: 'go', name: limit ? 'Raise the budget' : 'Try again' },
    { ...LATER, description: 'It stays paused, with all its work kept.' },
    CANCEL,
  ]);
  if (choice === 'later') return choice;
  if (choice === 'cancel') return connection.client.command(view.id, 'cancel');
  if (!limit) return connection.client.command(view.id, 'resume');
  const total = await prompts.write(`The new total in ${limit === 'usd' ? 'dollars' : limit}:`, {
    preset: suggestedLimit(view, limit),
    validate: (text) => isLimitFlag(text) || LIMIT_HELP,
  });
  return connection.client.setBudget(view.id, changeOf(limit, total));
}
