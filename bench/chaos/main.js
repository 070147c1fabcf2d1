// npm run chaos -- --runs 100 --seed 1 --backend redis --parallel 10. See docs/faults.md.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { runBatch, straysOf } from './batch.js';
import { figuresOf } from './figures.js';
import { Fleet } from './fleet.js';
import { Model } from './model.js';
import { ROOT } from './product.js';

function whole(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

const program = new Command('npm run chaos --')
  .option('--runs <n>', 'how many runs must each meet five faults', whole, 10)
  .option('--seed <n>', 'picks the faults', whole, randomInt(1, 1_000_000))
  .addOption(new Option('--backend <name>').choices(['postgres', 'redis']).default('postgres'))
  .option('--parallel <n>', 'runs at once', whole, 10)
  .option('--pace <n>', 'divides the rests between faults', whole, 1)
  .parse();
const options = program.opts();
if (process.platform !== 'linux')
  program.error('It looks for stray processes in /proc: use Linux.');
if (!existsSync(join(ROOT, 'dist/echelon.js'))) program.error('Run `npm run build` first.');

const flags = Object.entries(options).map(([name, value]) => `--${name} ${value}`);
const command = `npm run chaos -- ${flags.join(' ')}`;
console.log(command);

const startedAt = Date.now();
const dir = await realpath(await mkdtemp(join(tmpdir(), 'echelon-chaos-')));
const world = { fleet: new Fleet(dir), model: new Model() };
const stop = () => Promise.all([world.fleet.stop(), world.model.mock?.close()]);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => stop().finally(() => process.exit(130)));
}

let batch;
try {
  await world.model.start();
  await world.fleet.start(options.backend, world.model.mock.url);
  batch = await runBatch(world, options, (line) => console.error(line));
} finally {
  await stop();
}
batch.failures.push(...(await straysOf(world.fleet)));

console.log('\n| Figure | Value |\n| --- | --- |');
for (const row of figuresOf(batch, Date.now() - startedAt)) console.log(`| ${row.join(' | ')} |`);

if (batch.failures.length === 0) {
  await rm(dir, { recursive: true, force: true });
} else {
  await writeFile(join(dir, 'batch.json'), JSON.stringify(batch, null, 1));
  console.log(`\n${batch.failures.join('\n')}\n\nSeed ${options.seed} failed. Replay it with:`);
  console.log(`  ${command}\nThe logs, the faults and the database are in ${dir}.`);
  process.exitCode = 1;
}
