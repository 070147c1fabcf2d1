// npm run bench -- [MEASURE...]. See docs/performance.md.
import { existsSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { crowd } from './crowd.js';
import { dashboard } from './dashboard.js';
import { slowSockets, upload } from './extremes.js';
import { interfaces } from './interfaces.js';
import { start, workspace } from './machine.js';
import { shapes } from './odd-shapes.js';
import { BIN } from './rig.js';
import * as runs from './runs.js';

const MEASURES = {
  realistic: runs.criticalPath,
  '8x8': runs.grid8,
  '16x16': runs.grid16,
  '32x32': runs.grid32,
  executors: runs.executors,
  crowd,
  cache: runs.cacheShare,
  workspace,
  start,
  shapes,
  interfaces,
  dashboard,
  upload,
  'slow-sockets': slowSockets,
};

const program = new Command('npm run bench --')
  .addArgument(new Argument('[measures...]', 'default: all').choices(Object.keys(MEASURES)))
  .addOption(new Option('--backend <name>').choices(['postgres', 'redis']).default('postgres'))
  .option('--repeat <n>', 'takes the median of this many tries of a timed run', Number, 1)
  .option('--only <words>', 'of the shapes, those whose names hold these words', '')
  .option('--profile <dir>', "writes each service's CPU profile there", (dir) => resolve(dir))
  .parse();
const options = program.opts();
if (!(options.repeat >= 1)) program.error('Give --repeat a number from 1.');
if (process.platform !== 'linux') program.error('It reads memory and CPU from /proc: use Linux.');
if (!existsSync(BIN)) program.error('Run `npm run build` first.');

console.log(
  `${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}, ` +
    `queues on ${options.backend}. The model is scripted.\n\n| Measure | Result |\n| --- | --- |`,
);
for (const name of program.args.length > 0 ? program.args : Object.keys(MEASURES)) {
  for await (const [measure, result, aside] of MEASURES[name](options)) {
    console.log(`| ${measure} | ${result} |`);
    if (aside) console.error(`  ${aside}`);
  }
}
