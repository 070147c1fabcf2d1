// What must hold after every run. Each says what is wrong, or gives something falsy.
import { isDeepStrictEqual } from 'node:util';

/** A worker that froze between reserving and sending still sends its call when it wakes. */
const STALE_CALL_MS = 2000;

const attemptsOf = ({ nodes }) => nodes.map(({ id, attempts }) => `${id} ${attempts}`).join(', ');

/** The calls for a turn of which an earlier reply is stored. */
export const repeatsAmong = (purchases) =>
  purchases.filter((later, index) =>
    purchases.slice(0, index).some(({ turn, isStored }) => isStored && turn === later.turn),
  );

const isStale = ({ at, isStored }, faults) =>
  !isStored &&
  faults.some(
    ({ kind, endedAt }) =>
      kind === 'freeze a worker' && at >= endedAt && at < endedAt + STALE_CALL_MS,
  );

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

  'ledger covers the bill'({ readings }) {
    const { reserved } = readings.at(-1);
    if (reserved !== 0) return `${reserved} nano-dollars are still reserved.`;
    const short = readings.find((at) => at.spent + at.reserved < at.billed);
    return short && `It had ${short.spent + short.reserved} of ${short.billed} nano-dollars.`;
  },

  'ledger within the budget'({ readings }) {
    const over = readings.find((at) => at.spent + at.reserved > at.budget);
    return over && `It had ${over.spent + over.reserved} nano-dollars, of ${over.budget}.`;
  },

  'no stored turn bought twice'({ purchases }, _, faults) {
    if (!purchases.some(({ isStored }) => isStored)) return 'No reply was found in a transcript.';
    const again = repeatsAmong(purchases).find((purchase) => !isStale(purchase, faults));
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
