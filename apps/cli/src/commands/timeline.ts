import { choicesOf, criticalPath, spansOf, toUsd } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { unlessAborted } from '../signals';
import { print, printJson } from '../view/output';
import { paintFor } from '../view/text';
import { choicesText, type TimelineRow, timelineText } from '../view/timeline';
import { openRun, type RunFlags } from './open-run';

export async function timeline(
  id: string,
  flags: RunFlags & { all?: boolean; workers?: boolean; choices?: boolean },
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const events = await unlessAborted(signal, connection.client.allEvents(run.id));
  const all = spansOf(events);
  const critical = new Set(criticalPath(all));

  const spans = (flags.all ? all : [...critical]).map((span): TimelineRow => {
    const { id, nodeId, kind, by, tier, outcome, worker, start, end } = span;
    return {
      ...{ id, nodeId, kind, by, tier, outcome, worker },
      startMs: start - Date.parse(run.createdAt),
      ms: Math.max(0, (end ?? Date.now()) - start),
      isOpen: end === null,
      costUsd: toUsd(span.costNanos),
      isCritical: critical.has(span),
    };
  });
  const choices = choicesOf(events);
  const paint = paintFor(process.stdout);
  if (flags.json) printJson({ spans, choices });
  else if (flags.choices) print(choicesText(choices, Date.parse(run.createdAt), paint));
  else print(timelineText(spans, paint, flags.workers));
  return EXIT.ok;
}
