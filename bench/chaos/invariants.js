// What must hold after every run. Each says what is wrong, or gives something falsy.
import { isDeepStrictEqual } from 'node:util';

/** A worker that froze between reserving and sending still sends its call when it wakes. */
const STALE_CALL_MS = 2000;

const attemptsOf = ({ nodes }) => nodes.map(({ id, attempts }) => `${id} ${attempts}`).join(', ');

const INVARIANTS = {
  succeeded: ({ run }) =>
    run.status !== 'succeeded' &&
    `It is ${run.status}. ${run.reason ?? run.attention[0]?.message ?? ''}`,

  'same tree': ({ tree }, calm) => tree !== calm.tree && `It is ${tree}, not ${calm.tree}.`,

  'no attempt lost': ({ run }, calm) =>
    attemptsOf(run) !== attemptsOf(calm.run) && `Its attempts are ${attemptsOf(run)}.`,

  'no gap'({ run, events, heard, socketError }) {
    if (events.length < run.seq || events.some(({ seq }, index) => seq !== index + 1)) {
      return `The log has ${events.length} of ${run.seq} events.`;
    }
    return (
      !isDeepStrictEqual(heard, events) &&
      `A socket heard ${heard.length} events, not the log's ${events.length}. ${socketError ?? ''}`
    );
  },

  'ledger covers the bill'({ budgets, billedNanos }) {
    const { spent_nanos: spent, reserved_nanos: reserved } = budgets.at(-1);
    if (Number(reserved) !== 0) return `${reserved} nano-dollars are still reserved.`;
    return Number(spent) < billedNanos && `It has ${spent} of ${billedNanos} nano-dollars.`;
  },

  'ledger within the budget'({ budgets }) {
    const over = budgets.find(
      (at) => Number(at.spent_nanos) + Number(at.reserved_nanos) > Number(at.limit_nanos),
    );
    return over && `It has ${over.spent_nanos} nano-dollars, of a budget of ${over.limit_nanos}.`;
  },

  'no stored turn bought twice'({ purchases }, _, faults) {
    const thaws = faults.filter(({ kind }) => kind === 'freeze a worker');
    const isStale = ({ at, isStored }) =>
      !isStored && thaws.some(({ endedAt }) => at >= endedAt && at < endedAt + STALE_CALL_MS);
    const again = purchases.find(
      (later, index) =>
        !isStale(later) &&
        purchases.slice(0, index).some(({ turn, isStored }) => isStored && turn === later.turn),
    );
    if (!purchases.some(({ isStored }) => isStored)) return 'No reply was found in a transcript.';
    return again && `"${again.turn}" was.`;
  },

  'no process left': ({ strays }) => strays.length > 0 && JSON.stringify(strays),
};

/** `calm` is the undisturbed run. */
export function violationsOf(trial, calm, faults) {
  return Object.entries(INVARIANTS).flatMap(([name, check]) => {
    const problem = check(trial, calm, faults);
    return problem ? [`Run ${trial.number} (${trial.run.id}) breaks "${name}". ${problem}`] : [];
  });
}
