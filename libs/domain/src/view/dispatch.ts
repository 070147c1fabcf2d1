// What the coordinator chose for a run, and why, in words. Each worker's choice is on its span instead.
import { runName } from '../board/measures';
import type { RunEvent } from '../run/events';
import { ROOT } from '../run/state';
import { listSome } from '../text';

export interface Choice {
  seq: number;
  at: string;
  nodeId: string;
  choice: string;
  reason: string;
}

export function choicesOf(events: readonly RunEvent[]): Choice[] {
  return events.flatMap((event) => {
    const [choice, reason] = wordsFor(event) ?? [];
    if (choice === undefined || reason === undefined) return [];
    return { seq: event.seq, at: event.at, nodeId: nodeOf(event), choice, reason };
  });
}

function nodeOf(event: RunEvent): string {
  if (event.type === 'call.recorded') return event.call.nodeId;
  return 'nodeId' in event ? event.nodeId : ROOT;
}

function wordsFor(event: RunEvent): [choice: string, reason: string] | null {
  switch (event.type) {
    case 'node.staffed':
      return [event.staffing.by === 'station' ? 'A station' : 'Sub-agents', event.staffing.reason];
    case 'station.started':
      return ['A new conversation for its station', event.reason];
    case 'step.stranded':
      return ['No worker may take its step', event.reason];
    case 'run.ranked':
      return [event.rank === null ? 'No rank' : `Rank ${event.rank + 1}`, event.reason];
    case 'slots.lent':
      return [`Up to ${event.concurrency} slots`, event.reason];
    case 'slots.returned':
      return ['Lent slots taken back', event.reason];
    case 'leaves.held':
      return [`Held ${listSome(event.nodeIds, 3)} behind ${runName(event.behind)}`, event.reason];
    case 'leaves.released':
      return [`Released ${listSome(event.nodeIds, 3)}`, event.reason];
    case 'question.escalated':
      return ['Asked a person', event.unmet.join(' ')];
    case 'call.recorded':
      return event.call.kind === 'answer'
        ? [`Answered alone: ${event.call.said}`, event.call.reason]
        : null;
    default:
      return null;
  }
}
