import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { MIN_FAULTS } from './batch.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const dollars = (nanos) => `$${(nanos / 1e9).toFixed(2)}`;

function spread(numbers, format = String) {
  if (numbers.length === 0) return 'none';
  const sorted = numbers.toSorted((a, b) => a - b);
  return [0, sorted.length >> 1, -1].map((index) => format(sorted.at(index))).join(' / ');
}

function tally(names) {
  const count = (name) => names.filter((other) => other === name).length;
  return [...new Set(names)].sort().map((name) => [name, count(name)]);
}

/** Rows of a name and a value. Three numbers are the least, the median and the most. */
export function figuresOf({ faults, trials, afterKill, afterFreeze, failures }, elapsedMs) {
  const counted = trials.filter(({ met }) => met >= MIN_FAULTS);
  const purchases = trials.flatMap((trial) => trial.purchases);
  const total = (read) => sum(trials.map(read));
  const waits = (takeovers, field) =>
    spread(
      takeovers.map((one) => one[field]),
      seconds,
    );
  return [
    [`Runs that met ${MIN_FAULTS} faults or more`, `${counted.length} of ${trials.length}`],
    ['Failures', failures.length],
    ['Faults in a run, without broken streams', spread(counted.map(({ met }) => met))],
    [
      'Time of a run',
      spread(
        counted.map(({ ms }) => ms),
        seconds,
      ),
    ],
    ...tally(faults.map(({ kind }) => `Fault: ${kind}`)),
    ...tally(purchases.flatMap(({ broken }) => (broken ? `Stream: ${broken}` : []))),
    ['Steps taken from a killed worker', afterKill.length],
    ['From the kill to the new claim', waits(afterKill, 'ms')],
    ['The same, less other outages', waits(afterKill, 'netMs')],
    ['Steps taken from a frozen worker', afterFreeze.length],
    ['From the freeze to the new claim, less other outages', waits(afterFreeze, 'netMs')],
    ['Model calls', purchases.length],
    ['Replies stored', purchases.filter(({ isStored }) => isStored).length],
    ['Pauses at the budget', total(({ budgets }) => budgets.length - 1)],
    ["Provider's bill", dollars(total(({ billedNanos }) => billedNanos))],
    ['Ledger', dollars(total(({ budgets }) => Number(budgets.at(-1).spent_nanos)))],
    [
      'Of that, unconfirmed',
      dollars(total(({ budgets }) => Number(budgets.at(-1).unconfirmed_nanos))),
    ],
    ['Time of the batch', seconds(elapsedMs)],
    [
      'Machine',
      `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
        `load ${loadavg()[1].toFixed(1)}, Node ${process.versions.node}`,
    ],
  ];
}
