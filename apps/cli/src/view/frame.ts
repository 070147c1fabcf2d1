import { formatUsd, isOverBudget, type NodeView, type RunView } from '@echelon/domain';
import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { detailOf } from './changes';
import { BY_INTEREST, fold, type Row } from './fold';
import { duration, oneLine, type Paint, type Style } from './text';

const MAX_COLUMNS = 120;
const MIN_COLUMNS_FOR_TIER = 60;
const MIN_TITLE_COLUMNS = 24;
/** What a row needs besides a node's detail: its branch, title, tier and cost. */
const FIXED_COLUMNS = MIN_TITLE_COLUMNS + 24;
const MAX_NOTE_ROWS = 4;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

const MARKS: Record<NodeView['status'], [Style, string]> = {
  pending: ['dim', '·'],
  running: ['cyan', SPINNER],
  waiting: ['yellow', '○'],
  done: ['green', '✓'],
  stuck: ['red', '!'],
  skipped: ['yellow', '-'],
  cancelled: ['dim', '×'],
};

const DRAFT: Omit<NodeView, 'id' | 'parentId' | 'title'> = {
  ...{ kind: 'leaf', tier: '', status: 'pending', detail: 'draft', version: 1, attempts: 1 },
  ...{
    dependsOn: [],
    gates: [],
    seams: null,
    isTicket: false,
    forecast: { tokens: 0, costUsd: 0, minutes: 0 },
    spentUsd: 0,
  },
};

/** The tree with its cost, and a line of totals, within `columns` and `rows`. */
export function frame(
  view: RunView,
  size: { columns: number; rows: number },
  paint: Paint,
  tick = 0,
): string[] {
  const columns = Math.min(size.columns, MAX_COLUMNS);
  const nodes = [...view.nodes, ...drafted(view)];
  const noteRows = Math.max(0, Math.min(MAX_NOTE_ROWS, size.rows - 4));
  const note = whyWaiting(view, columns)
    .slice(0, noteRows)
    .map((text) => paint('yellow', text));
  const tree = fold(nodes, size.rows - 3 - note.length).map((row) =>
    line(row, columns, paint, tick),
  );
  return ['', ...tree, '', ...note, totals(view, paint)]
    .slice(-Math.max(1, size.rows))
    .map((text) => truncate(text, columns));
}

/** The first reason for waiting that is too long for its row. The cause tends to be at its end. */
function whyWaiting({ nodes }: RunView, columns: number): string[] {
  const reason = nodes
    .map(({ status, detail }) => (status === 'waiting' ? oneLine(detail ?? '') : ''))
    .find((text) => text.length > Math.max(MIN_TITLE_COLUMNS, columns - FIXED_COLUMNS));
  return reason ? wrapAnsi(reason, columns, { hard: true }).split('\n') : [];
}

/** The children that streaming plans have named, and that are not nodes yet. */
function drafted({ nodes, drafts }: RunView): NodeView[] {
  const ids = new Set(nodes.map(({ id }) => id));
  return drafts.flatMap(({ nodeId: parentId, children }) =>
    children
      .map(({ key, title }): NodeView => ({ ...DRAFT, id: `${parentId}/${key}`, parentId, title }))
      .filter(({ id }) => !ids.has(id)),
  );
}

function line(row: Row, columns: number, paint: Paint, tick: number): string {
  if ('hidden' in row) return paint('dim', `${row.branch}… ${tally(row.hidden)}`);

  const { node, branch } = row;
  const [style, marks] = MARKS[node.status];
  const lead = `${paint('dim', branch)}${paint(style, marks.charAt(tick % marks.length))} `;
  const tier = columns < MIN_COLUMNS_FOR_TIER ? '' : `  ${oneLine(node.tier)}`;
  const tail = `${tier} ${(node.spentUsd > 0 ? formatUsd(node.spentUsd) : '').padStart(8)}`;

  const room = Math.max(1, columns - stringWidth(lead) - stringWidth(tail));
  const detail = detailOf(node) && `  ${detailOf(node)}`;
  const titleRoom = Math.max(MIN_TITLE_COLUMNS, room - stringWidth(detail));
  const title = truncate(oneLine(node.title), titleRoom);
  const middle = truncate(title + paint(node.status === 'done' ? 'dim' : style, detail), room);
  return lead + middle + ' '.repeat(Math.max(0, room - stringWidth(middle))) + paint('dim', tail);
}

function tally(nodes: NodeView[]): string {
  return BY_INTEREST.flatMap((status) => {
    const { length } = nodes.filter((node) => node.status === status);
    return length > 0 ? `${length} ${status}` : [];
  }).join(', ');
}

function totals(view: RunView, paint: Paint): string {
  const { spentUsd, budgetUsd, forecastUsd, budgetMinutes, activeMinutes } = view;
  const leaves = view.nodes.filter((node) => node.kind === 'leaf');
  const done = leaves.filter((node) => node.status === 'done');
  return [
    paint('bold', formatUsd(spentUsd)) + (budgetUsd === null ? '' : ` of ${formatUsd(budgetUsd)}`),
    duration(activeMinutes) + (budgetMinutes === null ? '' : ` of ${duration(budgetMinutes)}`),
    leaves.length > 0 && `${done.length}/${leaves.length} leaves done`,
    forecastUsd !== null && `forecast ${formatUsd(forecastUsd)}`,
    isOverBudget(view) && paint('yellow', 'over budget'),
  ]
    .filter(Boolean)
    .join(paint('dim', ' · '));
}
