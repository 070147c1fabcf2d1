// How long one run takes, and what it uses. Each try is the first run of a fresh stack.
import { cpuText, median, ms, repeated, seconds } from './figures.js';
import { Rig } from './rig.js';
import { grid, longTalk, realistic, times } from './shapes.js';
import { sum } from './usage.js';

/** The median try. */
export async function timeRun(options, scenario, input = {}) {
  const tries = await repeated(options.repeat, () =>
    Rig.serving(options, scenario, async (rig) => ({
      ...(await rig.run(input)),
      megabytes: rig.megabytes(),
      stored: await rig.storedMegabytes(),
    })),
  );
  const middle = median(tries.map((each) => each.seconds));
  return tries.find((each) => each.seconds === middle);
}

export async function* criticalPath(options) {
  for (const [maxConcurrency, best] of [
    [16, 17.5],
    [4, 23.5],
  ]) {
    const run = await timeRun(options, realistic(), { maxConcurrency });
    const over = (100 * (run.seconds / best - 1)).toFixed(1);
    yield [
      `Realistic latencies, concurrency ${maxConcurrency}`,
      `${seconds(run.seconds)}, ${over}% over the best schedule`,
    ];
  }
}

const gridOf = (size) =>
  async function* (options) {
    const run = await timeRun(options, grid(size, size), { maxConcurrency: 4 });
    yield [
      `${size} x ${size} leaves, instant model, concurrency 4`,
      `${seconds(run.seconds)}, ${ms((1000 * run.seconds) / size ** 2)} a leaf, ` +
        `${run.megabytes.toFixed(0)} MB memory, ${run.stored.toFixed(0)} MB stored`,
      cpuText(run.cpu),
    ];
  };
export const [grid8, grid16, grid32] = [8, 16, 32].map(gridOf);

export async function* executors(options) {
  const scenario = grid(8, 8, { latencyMs: { exec: 3000 } });
  let alone;
  for (const count of [1, 2, 4]) {
    const run = await Rig.bare(options, async (rig) => {
      await rig.script(scenario);
      await rig.serve(['--only', 'gateway,planner,prober,gatekeeper']);
      await Promise.all(
        times(count, () => rig.serve(['--only', 'executor', '--concurrency', '2'])),
      );
      return rig.run({ maxConcurrency: 64 });
    });
    alone ??= run.seconds;
    yield [
      `64 leaves of 3 s, on ${count} executor processes of 2 slots`,
      `${seconds(run.seconds)}, ${(alone / run.seconds).toFixed(2)} times the throughput`,
    ];
  }
}

export async function* cacheShare(options) {
  const calls = await Rig.serving(options, longTalk(20, 16), async (rig) => {
    await rig.run();
    return rig.modelCalls();
  });
  const tokens = (field) => sum(calls.map(({ usage }) => usage[field]));
  const read = tokens('cacheReadTokens');
  const share = read / (read + tokens('cacheWriteTokens') + tokens('inputTokens'));
  yield [
    'Input tokens read from the cache, 16 leaves of 20 turns',
    `${(100 * share).toFixed(1)}%, over all ${calls.length} calls`,
  ];
}
