// Random runs side by side on one repository, with beats that act on boards long out of date, and
// people who re-rank at any moment.
import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { assess, evolve, isAbout } from '..';
import { child, plan } from '../../test/driver';
import { Floor } from '../../test/floor';
import { Simulation } from '../../test/simulation';

const FLOORS = Math.ceil(Number(process.env.SIMULATIONS ?? 2000) / 125);
const TROUBLED_MOVES = 300;
const CALM_MOVES = 6000;
const PRIORITIES = ['high', 'low', null];

/** Its plans are often wide enough to want more slots. */
class WideSimulation extends Simulation {
  plan(bounds) {
    if (bounds.maxChildren < 8 || this.chance(0.4)) return super.plan(bounds);
    const owning = (key) =>
      child(key, { owns: [`${bounds.owns[0]}/${key}${this.pick([1, 2, 3])}`] });
    return plan([...'abcdefgh'].map(owning));
  }
}

function must(holds, what) {
  if (!holds) throw new Error(what);
}

const needsPerson = (run) => [...run.attention.values()].some((item) => !isAbout(item, 'board'));
const isIdle = (run) => !run.end && !run.pause && run.steps.size === 0 && !needsPerson(run);

function meddle(floor, chooser, stale) {
  const driver = chooser.pick(floor.drivers);
  if (chooser.chance(0.2)) floor.beat();
  if (chooser.chance(0.05)) stale.push(assess(floor.board).acts);
  if (chooser.chance(0.05)) floor.carryOut(chooser.pick(stale));
  if (chooser.chance(0.01)) floor.priorities.reverse();
  if (chooser.chance(0.02)) floor.slots = chooser.pick([0, 4, 32, 32]);
  if (chooser.chance(0.02)) driver.send({ type: 'prioritise', priority: chooser.pick(PRIORITIES) });
  if (chooser.chance(0.003)) driver.send({ type: 'lift-holds' });
}

/** Whatever the board has done, a run with nothing to do says that it is held, and is not timed. */
function isHonest(driver) {
  const { run } = driver;
  const executing = [...run.steps.values()].filter(({ kind }) => kind === 'exec');
  must(executing.length <= (run.options.maxConcurrency ?? Infinity), 'A given limit was passed');
  for (const { nodeId } of executing) {
    must(
      !run.measures.holds.some((hold) => hold.nodeId === nodeId),
      `${nodeId} is held, and executes`,
    );
  }
  if (!isIdle(run)) return;
  const { status, reason, activeMinutes } = driver.view;
  must(status === 'running' && reason?.includes('held behind'), `${run.id} has stalled silently`);
  driver.now += 1000;
  must(driver.view.activeMinutes === activeMinutes, 'Held time was counted');
}

/** Once the watch has had its say, each hold is behind a run that is at work. */
function waitsForWork(floor) {
  for (let turn = 0; floor.watch().length > 0; turn++) must(turn < 10, 'The watch never rests');
  const runs = floor.drivers.map(({ run }) => run);
  for (const { behind } of runs.flatMap(({ measures }) => measures.holds)) {
    const ahead = runs.find(({ id }) => id === behind);
    must(ahead.steps.size > 0 && !ahead.pause, `A hold waits for ${behind}, which is not at work`);
  }
}

function simulate(random, seen) {
  const floor = new Floor({ slots: 32, priorities: ['high', 'low'] });
  const simulations = [1, undefined, undefined].map(
    (maxConcurrency, at) =>
      new WideSimulation(random, {
        id: `r${at}`,
        maxConcurrency,
        priority: PRIORITIES[at],
        maxNodes: 40,
      }),
  );
  floor.drivers = simulations.map(({ driver }) => driver);
  const [chooser] = simulations;
  const stale = [[]];

  for (let move = 0; move < TROUBLED_MOVES || simulations.some(({ run }) => !run.end); move++) {
    must(move < TROUBLED_MOVES + CALM_MOVES, 'The runs do not end');
    const simulation = chooser.pick(simulations);
    simulation.isCalm = move >= TROUBLED_MOVES;
    if (!simulation.isCalm || !simulation.run.end) simulation.move();
    // A person never lifts a hold once it is calm, so only the watch can end one.
    if (simulation.isCalm) {
      if (chooser.chance(0.1)) floor.beat();
    } else {
      meddle(floor, chooser, stale);
    }
    floor.drivers.forEach(isHonest);
    if (simulations.some(({ run }) => isIdle(run))) seen.add('held up');
    if (chooser.chance(0.3)) waitsForWork(floor);
  }

  for (const { events, run } of floor.drivers) {
    for (const { type } of events) seen.add(type);
    expect(evolve(null, JSON.parse(JSON.stringify(events))).measures).toEqual(run.measures);
    const asked = events.flatMap(({ attention }) => attention?.about?.finding ?? []);
    must(new Set(asked).size === asked.length, 'A finding was escalated twice');
  }
}

it('never stalls a run silently or for good, and never passes a given limit', () => {
  const seen = new Set();
  const unit = fc.integer({ min: 0, max: 2 ** 30 - 1 }).map((value) => value / 2 ** 30);
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.iterator(unit, { minLength: Infinity }))), (numbers) =>
      simulate(() => numbers.next().value, seen),
    ),
    { seed: 20270104, numRuns: FLOORS },
  );

  // The hard cases were really met.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['held up', 'leaves.held', 'leaves.released', 'slots.lent', 'slots.returned'],
      ...['concurrency.raised', 'finding.settled', 'run.prioritised'],
    ]),
  );
});
