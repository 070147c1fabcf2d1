// Each feature through each interface that offers it, small and large.
import { median, ms, repeated } from './figures.js';
import { outside, withOutside } from './outside.js';
import { overseeing } from './overseeing.js';
import { readings } from './readings.js';
import { Rig } from './rig.js';
import { grid } from './shapes.js';
import { steering } from './steering.js';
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
        await Promise.all([rig.script(grid(1, 1)), rig.serve()]);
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

/** Copies of one real run, with its events, under new ids. */
async function storeRuns(rig, count) {
  const { id } = (await rig.run()).view;
  await rig.postgres.rows(
    `WITH ids AS (SELECT gen_random_uuid() AS id FROM generate_series(1, $2)), copied AS (
       INSERT INTO runs (id, seq, status, summary, request_hash)
       SELECT ids.id, seq, status, replace(summary::text, $3, ids.id::text)::json, request_hash
       FROM ids, runs WHERE runs.id = $1
     ), funded AS (INSERT INTO budgets (run_id) TABLE ids)
     INSERT INTO events SELECT id, seq, replace(event::text, $3, id::text)::json
     FROM ids, events WHERE run_id = $1`,
    [id, count - 1, id],
  );
}
