// Many runs on one fleet, several at a time, under the same faults.
import { disturb } from './faults.js';
import { violationsOf } from './invariants.js';
import { processesWith } from './processes.js';
import { settled, tryRun } from './trial.js';
import { RESUME_LIMIT_MS, takeoversAfter, watchClaims } from './takeovers.js';

export const MIN_FAULTS = 5;

/** Goes on until `runs` runs have each met enough faults, or something is wrong. */
export async function runBatch(world, options, tell) {
  const { fleet } = world;
  const [faults, trials] = [[], []];
  await watchClaims(fleet.postgres);
  const calm = await tryRun(world, 0, null);
  const failures = violationsOf(calm, calm, faults);
  tell(failures.join('\n') || 'The undisturbed run holds.');

  const calming = new AbortController();
  const disturbing = disturb(fleet, options, faults, calming.signal).finally(() => calming.abort());
  const mayBegin = () => !calming.signal.aborted && failures.length + fleet.crashes.length === 0;
  let [begun, wanted] = [0, options.runs];
  const slots = Array.from({ length: options.parallel }, async () => {
    while (begun < wanted && mayBegin()) {
      const trial = await tryRun(world, ++begun, options.seed);
      const [from, until] = [0, -1].map((index) => Date.parse(trial.events.at(index).at));
      const met = faults.filter(({ at }) => at > from && at < until).length;
      // It is checked all the same, but another is run in its place.
      if (met < MIN_FAULTS) wanted++;
      trials.push({ ...trial, met, ms: until - from });
      const violations = violationsOf(trial, calm, faults);
      failures.push(...violations);
      tell(violations.join('\n') || `Run ${trial.number} holds, after ${met} faults.`);
    }
  });
  for (const slot of await Promise.allSettled(slots)) {
    if (slot.reason) failures.push(`A run could not be followed. ${slot.reason.stack}`);
  }
  if (!options.quick) calming.abort();
  await disturbing;

  const afterKill = await takeoversAfter('kill a worker', fleet.postgres, faults);
  const afterFreeze = await takeoversAfter('freeze a worker', fleet.postgres, faults);
  // A quick batch shares its machine with other tests, so its times say little.
  for (const { step, netMs } of options.quick ? [] : [...afterKill, ...afterFreeze]) {
    if (netMs > RESUME_LIMIT_MS) failures.push(`Step ${step} waited ${netMs} ms for a worker.`);
  }
  failures.push(...fleet.crashes);
  if (
    failures.length === 0 &&
    trials.filter(({ met }) => met >= MIN_FAULTS).length < options.runs
  ) {
    failures.push(`Too few runs met ${MIN_FAULTS} faults. Raise --parallel, or lower --runs.`);
  }
  return { faults, trials, afterKill, afterFreeze, failures };
}

/** For when the whole fleet has been killed. Only its own processes know its folder. */
export async function straysOf({ dir }) {
  const strays = await settled(
    () => processesWith(dir),
    (found) => found.length === 0,
  );
  return strays.map(({ pid, command }) => `Process ${pid} outlived the fleet: ${command}`);
}
