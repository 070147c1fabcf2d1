import {
  type Beat,
  type BoardView,
  clip,
  type Escalation,
  listSome,
  type Priority,
  runName,
  shortId,
  type Stall,
  STALL_WORDS,
} from '@echelon/domain';
import { commands, type Hint } from './hint';
import { localTime } from './run-table';
import { table } from './table';
import { duration, oneLine, type Paint } from './text';

const MAX_TITLE_LENGTH = 40;
const MAX_STALLS = 20;

export function priorityLines(priorities: Priority[]): string {
  return priorities
    .flatMap(({ id, description, criteria = [] }, index) => [
      `${index + 1}. ${id}: ${oneLine(description)}`,
      ...[criteria].flat().map((criterion) => `   - ${oneLine(criterion)}`),
    ])
    .join('\n');
}

export function boardText(
  { line, runs, queues, stalled, beat }: BoardView,
  hint: Hint,
  paint: Paint,
): string {
  const filled = (head: string[], rows: (string | number)[][]): string =>
    rows.length > 0 ? table(head, rows, paint).join('\n') : '';
  const runRows = runs.map((run) => [
    ...[shortId(run.id), run.priority ?? '-', run.status, run.busy, run.queued, run.ready],
    `${run.concurrency}${run.isLent ? ' (lent)' : ''}`,
    clip(oneLine(run.title), MAX_TITLE_LENGTH),
  ]);
  const queueRows = queues
    .filter(({ busy, queued }) => busy + queued > 0)
    .map(({ queue, slots, busy, queued }) => [queue, slots, busy, queued]);
  const holds = runs.flatMap(({ id, holds }) =>
    holds.map(({ behind, nodeIds }) =>
      commands(
        `Held in ${runName(id)}, behind ${runName(behind)}: ${listSome(nodeIds, 5)}. To lift it:`,
        [hint('lift', id)],
      ),
    ),
  );
  return [
    line,
    filled(['RUN', 'PRIORITY', 'STATUS', 'BUSY', 'QUEUED', 'READY', 'LIMIT', 'TITLE'], runRows),
    filled(['QUEUE', 'SLOTS', 'BUSY', 'QUEUED'], queueRows),
    ...holds,
    stallLines(stalled).join('\n'),
    beat && beatText({ ...beat, stalled: [] }),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function beatHeading({ number, at, changed, line }: Beat): string {
  return `Beat ${number}, ${localTime(new Date(at))}${changed ? '' : ' (no change)'}: ${line}`;
}

export function beatText(beat: Beat): string {
  const acts = beat.acts.filter(({ act }) => act !== 'escalate' && act !== 'close');
  return [
    beatHeading(beat),
    ...[
      ...beat.findings.map(({ runId, message }) => `Found in ${runName(runId)}: ${message}`),
      ...acts.map(({ runId, act, reason }) => `Done to ${runName(runId)} (${act}): ${reason}`),
      ...stallLines(beat.stalled),
    ].map((text) => `  ${oneLine(text)}`),
  ].join('\n');
}

/** What the board asks, for one who follows the run. The run does not wait for the answer. */
export function boardNote(runId: string, item: Escalation<'board'>, hint: Hint): string {
  const { label, options, recommended } = item.form;
  return commands(`${oneLine(label)} It goes on meanwhile. Options: ${options.join(', ')}.`, [
    hint('answer', runId, item.id, recommended),
  ]);
}

function stallLines(stalled: Stall[]): string[] {
  const lines = stalled
    .slice(0, MAX_STALLS)
    .map(
      ({ runId, nodeId, kind, queue, state, minutes }) =>
        `Stalled for ${duration(minutes)} in ${runName(runId)}: the ${kind} step of ${nodeId}, ` +
        `on ${queue}, ${STALL_WORDS[state]}.`,
    );
  const rest = stalled.length - MAX_STALLS;
  return rest > 0 ? [...lines, `And ${rest} more. --json lists them all.`] : lines;
}
