// Executors' slots that are idle while a run has leaves that only its own limit keeps back.
//
// The shares are worked out afresh each time, as if nothing had been lent. So a loan ends once its
// reason has, and the loan itself does not change the next beat's answer.
import { MAX_CONCURRENCY } from '../run/input';
import { type Act, type Assessment, FINDING, OPTION } from './acts';
import { type Board, type BoardRun, unheldOf } from './board';
import { DEFAULT_CONCURRENCY } from './measures';

interface Borrower {
  run: BoardRun;
  own: number;
  /** The queue of each step that it could have open beyond its own limit. */
  beyond: string[];
  extra: number;
}

export function lending({ runs, slots }: Board): Assessment {
  const idle = new Map(Object.entries(slots));
  const borrowers = runs.map((run): Borrower => {
    const own = run.given ?? DEFAULT_CONCURRENCY;
    const wanted = [...run.executing, ...unheldOf(run).map(({ queue }) => queue)];
    for (const queue of [...run.beside, ...wanted.slice(0, own)]) take(idle, queue);
    return { run, own, beyond: wanted.slice(own, MAX_CONCURRENCY), extra: 0 };
  });

  for (const rank of new Set(runs.map((run) => run.rank))) {
    const equals = borrowers.filter(({ run }) => run.rank === rank);
    // A run whose limit a person gave takes nothing. It only learns what it could have.
    for (const capped of equals.filter(isCapped)) deal(new Map(idle), [capped]);
    deal(
      idle,
      equals.filter((borrower) => !isCapped(borrower)),
    );
  }
  return { findings: borrowers.flatMap(findingOf), acts: borrowers.flatMap(actOf) };
}

/** One slot to each in turn, until none can use another. */
function deal(idle: Map<string, number>, borrowers: Borrower[]): void {
  for (let left = borrowers; left.length > 0;) {
    left = left.filter(({ beyond, extra }) => take(idle, beyond[extra]));
    for (const borrower of left) borrower.extra++;
  }
}

function take(idle: Map<string, number>, queue = ''): boolean {
  const left = idle.get(queue) ?? 0;
  if (left > 0) idle.set(queue, left - 1);
  return left > 0;
}

function isCapped({ run }: Borrower): boolean {
  return run.given !== null;
}

function findingOf(borrower: Borrower): Assessment['findings'] {
  const { run, own, extra } = borrower;
  const limit = run.given ?? run.lent ?? own;
  if (own + extra <= limit) return [];

  const message = `Slots are idle for ${own + extra} of this run's leaves at once, and its limit is ${limit}.`;
  const allow = OPTION.allow(own + extra);
  const choices = {
    options: [allow, OPTION.carryOn],
    recommended: allow,
    reason: `It serves ${run.priority}, and would finish sooner on the same budget.`,
  };
  // Nobody has said that a run with no priority is in a hurry.
  const isAsked = isCapped(borrower) && run.rank !== null;
  const ask = isAsked ? { finding: FINDING.starved, choices } : undefined;
  return [{ runId: run.id, kind: 'starved', message, ask }];
}

function actOf(borrower: Borrower): Act[] {
  const { run, own, beyond, extra } = borrower;
  const concurrency = extra > 0 && !isCapped(borrower) ? own + extra : null;
  if (concurrency === run.lent) return [];
  if (concurrency !== null) {
    const reason = `${own + beyond.length} of its leaves can execute, and there are slots for ${concurrency}.`;
    return [{ runId: run.id, act: 'lend', concurrency, reason }];
  }
  const reason =
    beyond.length > 0 ? 'The slots are no longer idle.' : 'Its own limit is enough again.';
  return [{ runId: run.id, act: 'take-back', reason }];
}
