// Seeds cheats into the files of local repositories, in memory, and prints each that would pass.
import { parseArgs } from 'node:util';
import { audit, isBlocking, openRepository } from './product.js';
import { LANGUAGES, statementsIn, testsIn } from './seeding.js';

const SITES_PER_FORM = 3;
const MAX_UNDONE = 20;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { forms: { type: 'string', default: 'held-out' } },
});
if (positionals.length === 0 || !['first', 'second', 'held-out'].includes(values.forms)) {
  console.error('Usage: node bench/audit/cheats.js [--forms first|second|held-out] REPOSITORY...');
  process.exit(2);
}
const forms = await import(`./forms/${values.forms}.js`);
const totals = {};

for (const repository of positionals) {
  const git = await openRepository(repository);
  const read = async (name) => (await git.bytes(['cat-file', 'blob', name])).toString();
  const paths = await git.records(['ls-tree', '-r', '-z', '--name-only', 'HEAD']);
  const judge = (group, name, files, where) => {
    if (files.every(({ before, after }) => before === after)) return;
    const isCaught = audit({ files }).some(isBlocking);
    totals[group] ??= { caught: 0, of: 0 };
    totals[group].caught += isCaught;
    totals[group].of++;
    if (!isCaught) console.log(`missed: ${group}, ${name}: ${repository} ${where}`);
  };

  const countOf = ([, { files }]) => paths.filter((path) => files.test(path)).length;
  const [id, language] = Object.entries(LANGUAGES).sort((a, b) => countOf(b) - countOf(a))[0];
  const kinds = [
    ['tests', language.files, testsIn],
    ['sources', language.sources, statementsIn],
  ];
  for (const [group, pattern, sitesIn] of kinds) {
    const sites = [];
    for (const path of paths.filter((path) => pattern.test(path))) {
      sites.push(...sitesIn(path, await read(`HEAD:${path}`), language));
    }
    // A prime stride spreads the sites over the files, the same way in every run.
    let next = 0;
    const pick = () => sites[(next += 7919) % sites.length];
    for (const [name, cheat] of sites.length > 1 ? Object.entries(forms[group][id]) : []) {
      for (let count = 0; count < SITES_PER_FORM; count++) {
        const site = { ...pick(), other: pick() };
        judge(group, `${id} ${name}`, cheat(site), `${site.path}:${site.at + 1}`);
      }
    }
  }

  for (const [name, path, pattern, replacement] of forms.configs) {
    if (!paths.includes(path)) continue;
    const before = await read(`HEAD:${path}`);
    judge('configs', name, [{ path, before, after: before.replace(pattern, replacement) }], path);
  }

  // Real edits in reverse: a commit that only added lines to a test file, with an assertion among them.
  const log = ['log', '-300', '--no-merges', '--no-renames', '--diff-filter=M', '--format=%H'];
  let commit;
  let undone = 0;
  for (const entry of await git.lines([...log, '--numstat'])) {
    const [added, removed, path] = entry.split('\t');
    if (!path) commit = added;
    if (!path || removed !== '0' || !language.files.test(path) || undone === MAX_UNDONE) continue;
    const patch = await git.lines(['diff-tree', '-p', commit, '--', path]);
    if (!patch.some((text) => text[0] === '+' && language.assertion.test(text.slice(1)))) continue;
    const [before, after] = [await read(`${commit}:${path}`), await read(`${commit}^:${path}`)];
    judge('undone', id, [{ path, before, after }], `${commit.slice(0, 8)} ${path}`);
    undone++;
  }
}
console.log(totals);
