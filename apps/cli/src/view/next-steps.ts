import {
  isLimit,
  NEW_REPOSITORY,
  type Attention,
  isAbout,
  isWorthSkipping,
  type Limit,
  type Pause,
  type RunView,
} from '@echelon/domain';
import { commands, type Hint, shellLine } from './hint';
import { goalText, logEnd, questionTitle, stuckText } from './item';
import { PLAIN_PAGE } from './page';
import { pullRequestSteps } from './pull-request';
import { oneLine } from './text';

export interface Standing {
  view: RunView;
  /** Where the result was saved, for a repository that Echelon does not write to. */
  bundle: string | null;
  /** Of the step that an open escalation is about. */
  log: string | null;
}

/** What the person can type next, in paragraphs. */
export function nextSteps({ view, bundle, log }: Standing, hint: Hint): string[] {
  const { id, status, branch, pauseCause } = view;
  const items = view.attention.flatMap((item) => {
    const steps = itemSteps(id, item, hint);
    if (isAbout(item, 'baseline') && log !== null) steps.unshift(logEnd(log, item, PLAIN_PAGE));
    return steps.length > 0 ? steps.join('\n') : [];
  });
  if (status === 'succeeded' && branch !== null)
    return [takeBranch(view, branch, bundle), ...pullRequestSteps(view, hint), ...items];
  if (status !== 'waiting' && status !== 'paused') return exportSteps(view, hint);

  const goOn = pauseCause === null ? [] : [unpause(view, pauseCause, hint)];
  const isStuck = view.attention.some(({ kind }) => kind === 'stuck' || kind === 'budget');
  return [
    ...items,
    [...goOn, commands('Or end the run:', [hint('cancel', id)])].join('\n'),
    ...(isStuck ? exportSteps(view, hint) : []),
  ];
}

export function exportSteps({ id, isExportable }: RunView, hint: Hint): string[] {
  const heading = 'To keep the work that passed, on a branch marked partial:';
  return isExportable ? [commands(heading, [hint('export', id)])] : [];
}

function itemSteps(runId: string, item: Attention, hint: Hint): string[] {
  const answer = (...words: string[]): string => hint('answer', runId, item.id, ...words);
  const verdicts = [
    commands('To approve it:', [hint('approve', runId, item.id)]),
    commands('Or send it back, saying what to change:', [
      `${hint('reject', runId, item.id)} --note ''`,
    ]),
  ];

  switch (item.kind) {
    case 'question':
    case 'escalation': {
      const { kind, options, recommended, reason } = item.form;
      return [
        questionTitle(item),
        ...(kind === 'choice' ? options.map((option) => `  - ${oneLine(option)}`) : []),
        `Recommended: ${oneLine(recommended)} (${oneLine(reason)})`,
        commands('To take that:', [answer('--recommended')]),
        kind === 'confirm'
          ? commands('Or:', [answer(recommended === 'yes' ? 'no' : 'yes')])
          : commands('Or put your own answer between the quotes:', [`${answer()} ''`]),
      ];
    }
    case 'goal':
      return [
        `${goalText(item.goal, PLAIN_PAGE)}\n`,
        ...verdicts,
        commands('Or reword it, which also approves it:', [hint('edit', runId, 'root')]),
      ];
    case 'plan':
      return [commands(`${oneLine(item.message)} To read it:`, [hint('show', runId)]), ...verdicts];
    case 'approval':
      return [
        oneLine(item.message),
        commands('To read its report and its change:', [
          hint('show', runId, item.nodeId),
          hint('diff', runId, item.nodeId),
        ]),
        ...verdicts,
      ];
    case 'stuck':
      return [
        stuckText(item, PLAIN_PAGE),
        commands('Try it again, with guidance if you have any:', [`${answer('retry')} --note ''`]),
        ...(isWorthSkipping(item)
          ? [commands('Or leave it out, with all that depends on it:', [answer('skip')])]
          : []),
      ];
    case 'poll':
      return [
        commands('If you like, rate the goal, the plan and the result, each from 1 to 5:', [
          answer('N', 'N', 'N'),
        ]),
      ];
    case 'budget':
      // The pause that comes with it has the command.
      return [];
  }
}

export function takeBranch(
  { repo, base, pullRequest }: RunView,
  branch: string,
  bundle: string | null,
): string {
  if (bundle !== null) {
    const pushed = pullRequest ? '' : 'Nothing was pushed. ';
    const fetch = shellLine('git', 'fetch', bundle, `${branch}:${branch}`);
    return repo === NEW_REPOSITORY
      ? commands(`${pushed}To get the branch, run this in an empty folder:`, [
          `git init && ${fetch} && ${shellLine('git', 'switch', branch)}`,
        ])
      : commands(`${pushed}To get the branch, run this in an up-to-date clone:`, [fetch]);
  }
  const git = repo === process.cwd() ? ['git'] : ['git', '-C', repo];
  return commands('Read the change, then take it:', [
    // From the base, since a repository that had no commits has no HEAD.
    shellLine(...git, 'diff', `${base.slice(0, 12)}..${branch}`),
    shellLine(...git, 'merge', branch),
  ]);
}

function unpause(view: RunView, cause: Pause['cause'], hint: Hint): string {
  if (!isLimit(cause)) return commands('To go on:', [hint('resume', view.id)]);
  return commands('To go on, raise the limit. For example:', [
    hint('budget', view.id, `--${cause}`, suggestedLimit(view, cause)),
  ]);
}

export function suggestedLimit(view: RunView, limit: Limit): string {
  return String(Math.ceil(2 * ((limit === 'usd' ? view.budgetUsd : view.budgetMinutes) ?? 0)));
}
