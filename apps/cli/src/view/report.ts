import { formatUsd, isStanding, linesOfSome, type RunView, type Scores } from '@echelon/domain';
import { diffstat } from './patch';
import { duration, oneLine, type Paint, plain, type Style } from './text';

const MAX_LISTED = 20;

export const STATUS_STYLES: Record<RunView['status'], Style> = {
  running: 'cyan',
  waiting: 'yellow',
  paused: 'yellow',
  succeeded: 'green',
  failed: 'red',
  cancelled: 'dim',
};

const SCORERS: Record<Exclude<keyof Scores, 'delegationRunScore'>, string> = {
  pocJudgment: 'probing',
  planSolidity: 'plan',
  estimateAccuracy: 'estimates',
  tierFit: 'tiers',
  humanPoll: 'poll',
};

/** How a run stands once it has stopped running, in paragraphs. */
export function report(view: RunView, paint: Paint): string[] {
  const { status, title, reason, assumptions, skipped } = view;
  const word = status.charAt(0).toUpperCase() + status.slice(1);
  const decided = view.calls
    .filter(isStanding)
    .map(({ id, question, said }) => `${id}: ${question} ${said}`);
  const leftOut = skipped.map((node) => `${node.id} (${node.title}): ${node.reason}`);

  return [
    [
      `${paint(STATUS_STYLES[status], `${word}:`)} ${paint('bold', oneLine(title))}`,
      ...(reason === null ? [] : [plain(reason)]),
      ...(view.branch === null ? [] : [`Branch  ${paint('bold', oneLine(view.branch))}`]),
      `Cost    ${cost(view)}`,
      ...scoreLine(view),
    ].join('\n'),
    view.diffstat ? diffstat(view.diffstat, paint) : '',
    list(
      "Stations' own branches:",
      view.branches.map(({ branch }) => branch),
    ),
    list('Assumed:', assumptions),
    list('Decided for you, which `echelon overturn` undoes:', linesOfSome(decided, MAX_LISTED)),
    list(paint('yellow', 'Before you trust it:'), [...view.caveats, ...view.notices]),
    list(
      paint('yellow', 'Skipped, so not part of the result:'),
      linesOfSome(leftOut, MAX_LISTED, skipped.length),
    ),
  ].filter(Boolean);
}

export function list(heading: string, items: string[]): string {
  return items.length > 0
    ? [heading, ...items.map((item) => `  - ${oneLine(item)}`)].join('\n')
    : '';
}

export function scoreLine({ scores }: RunView): string[] {
  if (!scores || scores.delegationRunScore === null) return [];
  const parts = Object.entries(SCORERS).flatMap(([scorer, name]) => {
    const score = scores[scorer as keyof Scores];
    return score === null ? [] : `${name} ${score.toFixed(2)}`;
  });
  return [`Score   ${scores.delegationRunScore.toFixed(2)} of 1 (${parts.join(', ')})`];
}

function cost({ spentUsd, budgetUsd, unconfirmedUsd, activeMinutes }: RunView): string {
  return (
    formatUsd(spentUsd) +
    (budgetUsd === null ? '' : ` of ${formatUsd(budgetUsd)}`) +
    (unconfirmedUsd > 0 ? ` (${formatUsd(unconfirmedUsd)} of it unconfirmed)` : '') +
    `, in ${duration(activeMinutes)}`
  );
}
