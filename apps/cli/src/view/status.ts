import {
  clip,
  formatUsd,
  linesOfSome,
  needsAnswer,
  type RunSummary,
  type RunView,
  shortId,
  type TierSpend,
} from '@echelon/domain';
import type { Overview } from '../overview';
import { frame } from './frame';
import { commands, type Hint } from './hint';
import { bullets, type Page, paragraphs } from './page';
import { report } from './report';
import { runTable } from './run-table';
import { oneLine } from './text';

const MAX_ROWS = 40;
const MAX_ITEMS = 5;
const MAX_MESSAGE_LENGTH = 100;

/** One run: how it stands, its tree, and its cost by tier. */
export function statusText(view: RunView, { byTier }: TierSpend, page: Page): string {
  const { paint, columns } = page;
  const tiers = Object.entries(byTier).map(([tier, usd]) => `${oneLine(tier)} ${formatUsd(usd)}`);
  return paragraphs(
    `${paint('bold', `Run ${view.id}`)} on ${oneLine(view.repo)}`,
    ...report(view, paint),
    frame(view, { columns, rows: MAX_ROWS }, paint).slice(1).join('\n') +
      (tiers.length > 0 ? `\nBy tier: ${tiers.join(', ')}` : ''),
    bullets(
      page,
      'Tiers that did not fit',
      view.misfits.map(
        ({ nodeId, fit, reason }) => `${nodeId} was ${fit.replace('-', ' ')}. ${reason}`,
      ),
    ),
  );
}

export function overviewText(overview: Overview, { paint }: Page, hint: Hint): string {
  const { needsPerson: needed, running } = overview;
  if (needed.length + running.length === 0) {
    return commands('Nothing is under way, and nothing needs you. For past runs:', [hint('list')]);
  }
  const need = (run: RunSummary): string =>
    [
      `${paint('bold', shortId(run.id))}  ${paint('yellow', run.status)}  ${oneLine(run.title)}`,
      ...needLines(run).map((line) => `  ${clip(oneLine(line), MAX_MESSAGE_LENGTH)}`),
      `  To go on: ${hint('watch', run.id)}`,
    ].join('\n');

  return paragraphs(
    needed.length > 0 ? `${paint('bold', 'Needs you')}\n${needed.map(need).join('\n')}` : '',
    running.length > 0 ? `${paint('bold', 'Under way')}\n${runTable(running, paint)}` : '',
  );
}

function needLines({ attention, reason }: RunSummary): string[] {
  const lines = attention
    .filter(needsAnswer)
    .map(({ id, nodeId, message }) => `${id} at ${nodeId}: ${message}`);
  if (lines.length === 0) return reason === null ? [] : [reason];
  return linesOfSome(lines, MAX_ITEMS);
}
