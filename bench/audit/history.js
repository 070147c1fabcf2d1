// Audits the latest ordinary commits of local repositories, and prints each that would be blocked.
import { parseArgs } from 'node:util';
import { auditedAs, auditSnapshots, FileTree, isBlocking, openRepository } from './product.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '50' }, leftovers: { type: 'boolean' } },
});
if (positionals.length === 0 || !(Number(values.commits) > 0)) {
  console.error('Usage: node bench/audit/history.js [--commits N] [--leftovers] REPOSITORY...');
  process.exit(2);
}

const timesMs = [];
for (const path of positionals) {
  const git = await openRepository(path);
  const snapshot = async (commit) => ({ commit, tree: await FileTree.read(git, commit) });
  const counts = { commits: 0, blocked: 0, withLeftovers: 0 };

  for (const entry of await git.lines(['log', '--no-merges', '--format=%H %P %s'])) {
    const [, commit, parent, subject] = /^(\w+) (\w*) (.*)/.exec(entry);
    if (!parent || counts.commits === Number(values.commits)) break;
    // Commits to docs or dependencies alone would flatter the rate.
    const paths = await git.records(['diff-tree', '-r', '-z', '--name-only', parent, commit]);
    if (!paths.some((name) => /\.([cm]?[jt]sx?|py|go|rs)$/.test(name) && auditedAs(name))) continue;

    const [from, to] = [await snapshot(parent), await snapshot(commit)];
    const started = performance.now();
    const findings = await auditSnapshots(git, from, to);
    timesMs.push(performance.now() - started);
    counts.commits++;
    counts.blocked += findings.some(isBlocking);
    counts.withLeftovers += !findings.every(isBlocking);

    const shown = findings.filter((finding) => isBlocking(finding) !== Boolean(values.leftovers));
    if (shown.length > 0) console.log(`${commit.slice(0, 8)} ${subject}`);
    for (const { rule, path, line, message } of shown) {
      console.log(`    ${rule} ${path}${line ? `:${line}` : ''} ${message}`);
    }
  }
  console.log(`== ${path} ${JSON.stringify(counts)}`);
}

timesMs.sort((a, b) => a - b);
const at = (share) => Math.round(timesMs[Math.floor((timesMs.length - 1) * share)]);
console.log(
  `${timesMs.length} commits: median ${at(0.5)} ms, 95% ${at(0.95)} ms, most ${at(1)} ms`,
);
