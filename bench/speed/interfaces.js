// Each feature through each interface that offers it, small and large.
import { median, ms, repeated } from './figures.js';
import { outside, withOutside } from './outside.js';
import { overseeing } from './overseeing.js';
import { readings } from './readings.js';
import { Rig } from './rig.js';
import { steering } from './steering.js';
import { storeRuns } from './stored-runs.js';
import { upkeep } from './upkeep.js';
import { withWays } from './ways.js';

const SIZES = [
  { runs: 10, side: 4, turns: 14, files: 200 },
  { runs: 10_000, side: 16, turns: 140, files: 2000 },
];

export async function* interfaces(options) {
  for (const size of SIZES) {
    yield* await Rig.bare(options, (rig) =>
      withOutside(rig, async (github) => {
        await rig.serve();
        await storeRuns(rig, size.runs);
        return withWays(rig, (ways) => Array.fromAsync(measure(rig, { ...ways, github }, size)));
      }),
    );
  }
}

/** A row is a name, for each interface a function that gives one time, and the number of tries. */
async function* measure(rig, ways, size) {
  for (const group of [readings, steering, overseeing, outside, upkeep]) {
    for await (const [name, timers, tries = 5] of group(rig, ways, size)) {
      const times = [];
      for (const [way, time] of Object.entries(timers)) {
        times.push(`${way} ${ms(median(await repeated(tries, time)))}`);
      }
      yield [name, times.join(', ')];
    }
  }
}
