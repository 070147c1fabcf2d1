// A hundred runs at once, each followed on two sockets, while someone reads the API.
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { millisecondsOf, ms, quantile, repeated, seconds } from './figures.js';
import { Rig } from './rig.js';
import { flat, times } from './shapes.js';
import { sum } from './usage.js';

const RUNS = 100;
const REPOSITORIES = 10;
const READ_EVERY_MS = 50;
const FULL = 0.9;
const LATENCIES = { refine: 1000, plan: 3000, preview: 500, exec: 3000, review: 1000 };

const LAYOUTS = {
  'in one process': [[]],
  'with the gateway apart': [
    ['--only', 'gateway'],
    ['--only', 'planner,prober,executor,gatekeeper'],
  ],
};

export async function* crowd(options) {
  const spread = (all) =>
    `${ms(quantile(all, 0.5))} at p50, ${ms(quantile(all, 0.95))} at p95, of ${all.length}`;
  for (const [layout, processes] of Object.entries(LAYOUTS)) {
    const { delays, reads, calmReads, fullSeconds, wallMs } = await Rig.bare(
      options,
      async (rig) => {
        await rig.script(flat(4, {}, { latencyMs: LATENCIES }));
        for (const flags of processes) await rig.serve(flags);
        return measure(rig);
      },
    );
    const took = `all succeed, in ${seconds(wallMs / 1000)}`;
    yield [`${RUNS} runs of 4 leaves at once, ${layout}`, took];
    yield [`Event to client, on ${2 * RUNS} sockets`, spread(delays)];
    yield ['API reads meanwhile', spread(reads)];
    yield [`Those outside the ${fullSeconds} s with the processors full`, spread(calmReads)];
  }
}

async function measure(rig) {
  const repos = await repeated(REPOSITORIES, () => rig.repository());
  const [ids, delays, reads, readAt] = [[], [], [], []];
  const follow = (id) => {
    // An event bears the time of its decision, which is before its commit.
    let connectedAt = Infinity;
    const onConnection = () => (connectedAt = Date.now());
    const onEvents = (events) => {
      const live = events.map(({ at }) => Date.parse(at)).filter((at) => at >= connectedAt);
      delays.push(...live.map((at) => Date.now() - at));
    };
    return rig.finished(id, { onConnection, onEvents });
  };
  const one = async (n) => {
    const { id } = await rig.submit({ repo: repos[n % REPOSITORIES] });
    ids.push(id);
    await Promise.all([follow(id), follow(id)]);
  };

  const load = watchLoad();
  let isOver = false;
  const all = millisecondsOf(() => Promise.all(times(RUNS, one)));
  all.finally(() => (isOver = true)).catch(() => undefined);
  // On a schedule, so that a slow answer does not thin out the reads that would show it.
  for (let n = 0; !isOver; n++, await sleep(READ_EVERY_MS)) {
    const isList = n % 4 === 0 || ids.length === 0;
    const read = () => (isList ? rig.client.list() : rig.client.get(ids[n % ids.length]));
    reads.push(millisecondsOf(read));
    readAt.push(load.shares.length);
  }
  load.stop();
  const took = await Promise.all(reads);
  return {
    ...{ wallMs: await all, delays, reads: took },
    calmReads: took.filter((_, n) => load.shares[readAt[n]] < FULL),
    fullSeconds: load.shares.filter((share) => share >= FULL).length,
  };
}

/** For each second, the share of it that the machine's processors were busy. */
function watchLoad() {
  const idleMs = () => sum(cpus().map(({ times: { idle } }) => idle)) / cpus().length;
  const shares = [];
  let last = { at: performance.now(), idle: idleMs() };
  const timer = setInterval(() => {
    const now = { at: performance.now(), idle: idleMs() };
    shares.push(1 - (now.idle - last.idle) / (now.at - last.at));
    last = now;
  }, 1000);
  return { shares, stop: () => clearInterval(timer) };
}
