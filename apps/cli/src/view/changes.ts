import { clip, formatUsd, type NodeView, type RunEvent, type RunView } from '@echelon/domain';
import { duration, oneLine } from './text';

const MAX_DETAIL_LENGTH = 160;

/** A line for each node that has changed, for a log or a pipe. */
export function changeLines(before: RunView | null, after: RunView): string[] {
  const was = new Map(before?.nodes.map((node) => [node.id, node]));
  const stamp = `[${duration(after.activeMinutes)} ${formatUsd(after.spentUsd)}]`;

  return after.nodes.flatMap((node) => {
    const old = was.get(node.id);
    const isRetitled = old?.title !== node.title;
    if (old && !isRetitled && isAlike(old, node)) return [];
    const title = isRetitled ? ` "${oneLine(node.title)}"` : '';
    const detail = detailOf(node);
    return `${stamp} ${oneLine(node.id)}${title}: ${node.status}${detail && ` (${detail})`}`;
  });
}

/** What the tree would show too briefly, or not at all. */
export function alertsIn(events: RunEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === 'budget.warned') return `Budget warning: ${oneLine(event.message)}`;
    if (event.type !== 'attempt.failed') return [];
    const why = clip(oneLine(event.feedback.text), MAX_DETAIL_LENGTH);
    return `${oneLine(event.nodeId)} failed attempt ${event.attempt}: ${why}`;
  });
}

export function detailOf({ detail, attempts }: NodeView): string {
  const doing = clip(oneLine(detail ?? ''), MAX_DETAIL_LENGTH);
  return [attempts > 1 && `attempt ${attempts}`, doing].filter(Boolean).join(', ');
}

function isAlike(a: NodeView, b: NodeView): boolean {
  return a.status === b.status && a.detail === b.detail && a.attempts === b.attempts;
}
