import {
  clip,
  formatUsd,
  listSome,
  type NodeView,
  type RunEvent,
  type RunView,
} from '@echelon/domain';
import { duration, oneLine } from './text';

const MAX_DETAIL_LENGTH = 160;

/** A line for each node that has changed, for a log or a pipe. */
export function changeLines(before: RunView | null, after: RunView): string[] {
  const was = new Map(before?.nodes.map((node) => [node.id, node]));
  const stamp = `[${duration(after.activeMinutes)} ${formatUsd(after.spentUsd)}]`;

  const nodes = after.nodes.flatMap((node) => {
    const old = was.get(node.id);
    const isRetitled = old?.title !== node.title;
    if (old && !isRetitled && isAlike(old, node)) return [];
    const title = isRetitled ? ` "${oneLine(node.title)}"` : '';
    const detail = detailOf(node);
    return `${stamp} ${oneLine(node.id)}${title}: ${node.status}${detail && ` (${detail})`}`;
  });
  const { forecastUsd } = after;
  const isForecastNew = forecastUsd !== null && forecastUsd !== before?.forecastUsd;
  return isForecastNew ? [...nodes, `${stamp} Forecast: ${formatUsd(forecastUsd)}`] : nodes;
}

/** What the tree would show too briefly, or not at all. */
export function alertsIn(events: RunEvent[]): string[] {
  return events.flatMap((event) => alertOf(event) ?? []).map(oneLine);
}

function alertOf(event: RunEvent): string | null {
  const short = (text: string): string => clip(oneLine(text), MAX_DETAIL_LENGTH);
  switch (event.type) {
    case 'budget.warned':
      return `Budget warning: ${event.message}`;
    case 'attempt.failed':
      return `${event.nodeId} failed attempt ${event.attempt}: ${short(event.feedback.text)}`;
    case 'replan.requested':
      return `${event.nodeId} is asked to replan: ${short(event.doubt.text)}`;
    case 'replan.decided':
      // Any other decision is told by the invalidation that follows it.
      return event.decision === 'reaffirmed'
        ? `${event.nodeId} reaffirmed its plan: ${short(event.reason)}`
        : null;
    case 'node.invalidated':
      return `${event.nodeId} is invalidated: ${short(event.ending.reason)}`;
    case 'node.removed':
      return `${event.nodeId} is dropped from the plan: ${short(event.ending.reason)}`;
    case 'node.reopened':
      return `${event.nodeId} is reopened: work ${event.cause === 'below' ? 'below it' : 'that it builds on'} has changed`;
    case 'run.slept':
      return `Echelon was down or asleep for ${duration(event.ms / 60_000)}, which is not counted.`;
    case 'leaves.held':
      return `Held ${listSome(event.nodeIds, 3)}. ${event.reason}`;
    case 'leaves.released':
      return `Released ${listSome(event.nodeIds, 3)}. ${event.reason}`;
    case 'slots.lent':
      return `The run may use ${event.concurrency} slots: ${event.reason}`;
    case 'run.reopened':
      return 'The run is reopened by an edit.';
    default:
      return null;
  }
}

export function detailOf({ detail, attempts, version }: NodeView): string {
  const doing = clip(oneLine(detail ?? ''), MAX_DETAIL_LENGTH);
  return [version > 1 && `v${version}`, attempts > 1 && `attempt ${attempts}`, doing]
    .filter(Boolean)
    .join(', ');
}

function isAlike(a: NodeView, b: NodeView): boolean {
  return a.status === b.status && detailOf(a) === detailOf(b);
}
