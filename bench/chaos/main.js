// npm run chaos -- --runs 200 --seed 1. See docs/guarantees.md.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { runBatch, straysOf } from './batch.js';
import { tableOf } from './figures.js';
import { Fleet } from './fleet.js';
import { Model } from './model.js';
import { ROOT } from '../support/bundle.js';

const BACKENDS = ['postgres', 'redis'];

function whole(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

const program = new Command('npm run chaos --')
  .option('--runs <n>', 'how many runs must each meet five faults, in all', whole, 20)
  .option('--seed <n>', 'picks the faults', whole, randomInt(1, 1_000_000))
  .addOption(new Option('--backend <name>').choices([...BACKENDS, 'both']).default('both'))
  .option('--parallel <n>', 'runs at once', whole, 10)
  .option('--quick', 'one round of the faults, with short rests and no limit on takeovers')
  .parse();
const options = program.opts();
if (process.platform !== 'linux')
  program.error('It looks for stray processes in /proc: use Linux.');
if (!existsSync(join(ROOT, 'dist/echelon.js'))) program.error('Run `npm run build` first.');

const flags = Object.entries(options).map(([name, value]) =>
  value === true ? `--${name}` : `--${name} ${value}`,
);
console.log(`npm run chaos -- ${flags.join(' ')}`);

let stop;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => Promise.resolve(stop?.()).finally(() => process.exit(130)));
}

async function runOn(backend, runs) {
  const startedAt = Date.now();
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'echelon-chaos-')));
  const { fleet, model } = { fleet: new Fleet(dir), model: new Model() };
  stop = () => Promise.all([fleet.stop(), model.mock?.close()]);
  let batch;
  try {
    await model.start();
    await fleet.start(backend, model.mock.url);
    const tell = (line) => console.error(`${backend}: ${line}`);
    batch = await runBatch({ fleet, model }, { ...options, runs }, tell);
  } finally {
    await stop();
  }
  batch.failures.push(...(await straysOf(fleet)));

  if (batch.failures.length === 0) await rm(dir, { recursive: true, force: true });
  else await writeFile(join(dir, 'batch.json'), JSON.stringify(batch, null, 1));
  return { ...batch, backend, dir, ms: Date.now() - startedAt };
}

const backends = options.backend === 'both' ? BACKENDS : [options.backend];
const batches = [];
for (const backend of backends) {
  batches.push(await runOn(backend, Math.ceil(options.runs / backends.length)));
}
console.log(`\n${tableOf(batches)}`);

for (const { backend, dir, failures } of batches.filter((one) => one.failures.length > 0)) {
  console.log(`\n${failures.join('\n')}\nSeed ${options.seed} failed on ${backend}.`);
  console.log(`The logs, the faults and the database are in ${dir}.`);
  process.exitCode = 1;
}
