import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { MIN_FAULTS } from './batch.js';
import { FAULT_KINDS } from './faults.js';
import { repeatsAmong } from './invariants.js';
import { BREAKS } from './model.js';

const NAMES = { postgres: 'PostgreSQL', redis: 'Redis' };

const count = (items, holds) => items.filter(holds).length;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const dollars = (nanos) => `$${(nanos / 1e9).toFixed(2)}`;

function spread(numbers, format = String) {
  if (numbers.length === 0) return 'none';
  const sorted = numbers.toSorted((a, b) => a - b);
  return [0, sorted.length >> 1, -1].map((index) => format(sorted.at(index))).join(' / ');
}

/** Rows of a name and a value. Three numbers are the least, the median and the most. */
function figuresOf({ faults, trials, afterKill, afterFreeze, failures, ms }) {
  const counted = trials.filter(({ met }) => met >= MIN_FAULTS);
  const purchases = trials.flatMap((trial) => trial.purchases);
  const total = (read) => sum(trials.map(read));
  const money = (field) => dollars(total(({ readings }) => readings.at(-1)[field]));
  const times = (items, field) =>
    spread(
      items.map((one) => one[field]),
      seconds,
    );
  return new Map([
    [`Runs that met ${MIN_FAULTS} faults or more`, `${counted.length} of ${trials.length}`],
    ['Failures', failures.length],
    ['Faults in a run, without broken streams', spread(counted.map(({ met }) => met))],
    ['Time of a run', times(counted, 'ms')],
    ...FAULT_KINDS.map((kind) => [`Fault: ${kind}`, count(faults, (one) => one.kind === kind)]),
    ...BREAKS.map((way) => [`Stream: ${way}`, count(purchases, ({ broken }) => broken === way)]),
    ['Steps taken from a killed worker', afterKill.length],
    ['From the kill to the new claim', times(afterKill, 'ms')],
    ['The same, less other outages', times(afterKill, 'netMs')],
    ['Steps taken from a frozen worker', afterFreeze.length],
    ['From the freeze to the new claim, less other outages', times(afterFreeze, 'netMs')],
    ['Model calls', purchases.length],
    ['Replies stored', count(purchases, ({ isStored }) => isStored)],
    ['Calls for a stored turn', total((trial) => repeatsAmong(trial.purchases).length)],
    ['Pauses at the budget', total(({ readings }) => count(readings, (at) => at.pauseCause))],
    ["Provider's bill", money('billed')],
    ['Ledger', money('spent')],
    ['Of that, unconfirmed', money('unconfirmed')],
    ['Time of the batch', `${(ms / 60_000).toFixed(1)} min`],
  ]);
}

/** In Markdown, with a column for each batch. */
export function tableOf(batches) {
  const columns = batches.map(figuresOf);
  const rows = [
    ['Queues on', ...batches.map(({ backend }) => NAMES[backend])],
    ['---', ...batches.map(() => '---')],
    ...[...columns[0].keys()].map((name) => [name, ...columns.map((column) => column.get(name))]),
  ];
  const machine =
    `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
    `Node ${process.versions.node}. The load average was ${loadavg()[2].toFixed(1)}.`;
  return [...rows.map((row) => `| ${row.join(' | ')} |`), '', machine].join('\n');
}
