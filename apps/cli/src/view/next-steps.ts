import { clip, type Pause, type RunView } from '@echelon/domain';
import { type Hint, shellLine } from './hint';
import { oneLine, plain } from './text';

const MAX_MESSAGE_LENGTH = 2000;

export interface Standing {
  view: RunView;
  pauseCause: Pause['cause'] | null;
  /** Where the result was saved, for a repository that Echelon does not write to. */
  bundle: string | null;
}

/** What the person can type next, in paragraphs. */
export function nextSteps({ view, pauseCause, bundle }: Standing, hint: Hint): string[] {
  if (view.branch !== null) return [takeBranch(view, view.branch, bundle)];
  if (view.status !== 'waiting' && view.status !== 'paused') return [];

  const { id } = view;
  const stuck = stuckItems(view).map(({ id: item, text }) =>
    [
      text,
      commands('Try it again, with guidance if you have any:', [
        `${hint('answer', id, item, 'retry')} --note ''`,
      ]),
      commands('Or leave it out, with all that depends on it:', [hint('answer', id, item, 'skip')]),
    ].join('\n'),
  );
  const goOn = pauseCause === null ? [] : [unpause(view, pauseCause, hint)];
  return [...stuck, [...goOn, commands('Or end the run:', [hint('cancel', id)])].join('\n')];
}

export function stuckItems({ attention }: RunView): { id: string; text: string }[] {
  return attention
    .filter(({ kind }) => kind === 'stuck')
    .map(({ id, nodeId, message }) => {
      const why = clip(plain(message).trim(), MAX_MESSAGE_LENGTH).replace(/^/gm, '  | ');
      return { id, text: `${oneLine(nodeId)} is stuck:\n${why}` };
    });
}

export function takeBranch({ repo }: RunView, branch: string, bundle: string | null): string {
  if (bundle !== null) {
    return commands('Nothing was pushed. To get the branch, run this in an up-to-date clone:', [
      shellLine('git', 'fetch', bundle, `${branch}:${branch}`),
    ]);
  }
  const git = repo === process.cwd() ? ['git'] : ['git', '-C', repo];
  return commands('Read the change, then take it:', [
    shellLine(...git, 'diff', `HEAD...${branch}`),
    shellLine(...git, 'merge', branch),
  ]);
}

export function commands(heading: string, lines: string[]): string {
  return [heading, ...lines.map((line) => `  ${line}`)].join('\n');
}

function unpause(view: RunView, cause: Pause['cause'], hint: Hint): string {
  if (cause !== 'usd' && cause !== 'minutes')
    return commands('To go on:', [hint('resume', view.id)]);
  const limit = (cause === 'usd' ? view.budgetUsd : view.budgetMinutes) ?? 0;
  return commands('To go on, raise the limit. For example:', [
    hint('budget', view.id, `--${cause}`, String(Math.ceil(limit * 2))),
  ]);
}
