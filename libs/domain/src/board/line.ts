import { counted, linesOfSome, unique } from '../text';
import type { Act } from './acts';
import { runName } from './measures';
import type { SlotUsage } from './usage';

const CLAUSES_OF_A_KIND = 4;

/** The board in one line, such as "Checkout has 7 of 8 slots; Search is waiting". */
export function lineOf(usage: SlotUsage, acts: readonly Act[], stalled: number): string {
  const done = acts.flatMap(clauseOf);
  const standing = usage.runs.flatMap(({ id, holds }) =>
    holds
      .filter(({ behind }) => !acts.some((act) => isOnHold(act, id, behind)))
      .map(({ behind }) => `${runName(id)} is held behind ${runName(behind)}`),
  );
  const stalls = `${counted(stalled, 'step has', 'steps have')} stalled`;
  const clauses = [
    ...linesOfSome(slotClausesOf(usage), CLAUSES_OF_A_KIND),
    ...linesOfSome(unique([...done, ...standing]), CLAUSES_OF_A_KIND),
    ...(stalled > 0 ? [stalls] : []),
  ];
  return capital(clauses.join('; ') || 'nothing is running');
}

/** One for each priority, and one for each run that has none. Only queues in use count. */
function slotClausesOf({ queues, runs }: SlotUsage): string[] {
  const inUse = queues.filter(({ busy, queued }) => busy + queued > 0);
  const slots = inUse.reduce((sum, queue) => sum + queue.slots, 0);
  const shares = new Map<string, { busy: number; queued: number }>();
  for (const { id, priority, rank, busy, queued } of runs) {
    const name = rank === null || priority === null ? runName(id) : capital(priority);
    const share = shares.get(name) ?? { busy: 0, queued: 0 };
    shares.set(name, { busy: share.busy + busy, queued: share.queued + queued });
  }
  return [...shares].flatMap(([name, { busy, queued }]) => {
    if (busy === 0) return queued > 0 ? `${name} is waiting` : [];
    return `${name} has ${busy} of ${slots} slots${queued > 0 ? ` and waits for ${queued} more` : ''}`;
  });
}

function clauseOf(act: Act): string[] {
  const run = runName(act.runId);
  switch (act.act) {
    case 'lend':
      return [`let ${run} use ${act.concurrency} slots`];
    case 'take-back':
      return [`took back the slots lent to ${run}`];
    case 'hold':
      return [`held ${run} behind ${runName(act.behind)}`];
    case 'release':
      return [`released ${run} from behind ${runName(act.behind)}`];
    case 'escalate':
      return [`asked about ${run}`];
    case 'close':
      return [];
  }
}

function isOnHold(act: Act, runId: string, behind: string): boolean {
  return act.runId === runId && 'behind' in act && act.behind === behind;
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
