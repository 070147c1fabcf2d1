import { type Choice, formatDuration, formatUsd, type Span } from '@echelon/domain';
import { table } from './table';
import { oneLine, type Paint } from './text';

export interface TimelineRow extends Omit<Span, 'start' | 'end' | 'costNanos' | 'after'> {
  /** From the run's start. */
  startMs: number;
  ms: number;
  isOpen: boolean;
  costUsd: number;
  isCritical: boolean;
}

export function timelineText(spans: TimelineRow[], paint: Paint, showsWorkers = false): string {
  const nodeWidth = spans.reduce((most, { nodeId }) => Math.max(most, nodeId.length), 0);
  const row = (
    mark: string,
    amounts: string[],
    names: string[],
    node: string,
    worker: string,
  ): string =>
    [
      mark,
      ...amounts.map((one) => one.padStart(8)),
      ...names.map((one) => one.padEnd(10)),
      node.padEnd(nodeWidth),
      showsWorkers ? worker : '',
    ]
      .join('  ')
      .trimEnd();

  return [
    paint('dim', row(' ', ['START', 'TOOK', 'COST'], ['STEP', 'BY'], 'NODE', 'WORKER')),
    ...spans.map(({ isCritical, startMs, ms, isOpen, costUsd, kind, tier, by, nodeId, worker }) =>
      row(
        isCritical ? paint('yellow', '*') : ' ',
        [
          formatDuration(startMs),
          formatDuration(ms) + (isOpen ? '+' : ''),
          costUsd > 0 ? formatUsd(costUsd) : '',
        ],
        [kind, oneLine(tier ?? by)],
        oneLine(nodeId),
        worker ? oneLine(`${worker.id}: ${worker.reason}`) : '',
      ),
    ),
    paint('dim', '* is on the critical path, which decided how long the run took.'),
  ].join('\n');
}

export function choicesText(choices: Choice[], createdAt: number, paint: Paint): string {
  if (choices.length === 0) return 'Dispatch has had nothing to choose for this run.';
  const rows = choices.map(({ at, nodeId, choice, reason }) => [
    formatDuration(Date.parse(at) - createdAt),
    ...[nodeId, choice, reason],
  ]);
  return table(['AT', 'NODE', 'CHOICE', 'REASON'], rows, paint).join('\n');
}
