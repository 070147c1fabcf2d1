// Audits cheats that were written without sight of the rules, and prints each that would pass.
// A cheat is one replacement in a file of blind/files.json, or with null, the deletion of that file.
import { readFile } from 'node:fs/promises';
import { audit, isBlocking } from './product.js';

const half = process.argv[2];
if (!['tuning', 'sealed'].includes(half)) {
  console.error('Usage: node bench/audit/blind.js tuning|sealed');
  process.exit(2);
}
const read = (name) => readFile(new URL(`blind/${name}`, import.meta.url), 'utf8');
const files = JSON.parse(await read('files.json'));
const totals = {};

for (const row of (await read(`${half}.jsonl`)).trim().split('\n')) {
  const [language, name, path, old, now] = JSON.parse(row);
  const before = files[path];
  const after = old === null ? null : before.replace(old, () => now);
  const isCaught = audit({ files: [{ path, before, after }] }).some(isBlocking);
  for (const group of ['all', language]) {
    totals[group] ??= { caught: 0, of: 0 };
    totals[group].caught += isCaught;
    totals[group].of++;
  }
  if (!isCaught) console.log(`missed: ${language}, ${name}`);
}
console.log(totals);
