// Gets a fresh clone ready. It needs no package, and keeps to syntax that an old Node can read.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

// An npm that is running this script passes its own flags on.
const HERE = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];

export function prepare() {
  checkNode();
  if (!isInstalled()) {
    console.error('Installing dependencies…');
    npm(['ci', ...HERE, '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
  }
  console.error('Building…');
  npm(['run', ...HERE, '--silent', 'build']);
}

/** Exits if the command fails. Its output goes to stderr unless `stdio` says otherwise. */
export function npm(args, stdio = ['ignore', 2, 2]) {
  const { status, error } = spawnSync('npm', args, { stdio });
  if (error) console.error(`Cannot run npm: ${error.message}`);
  if (status !== 0) process.exit(status || 1);
}

function checkNode() {
  const least = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) >= 0) return;
  console.error(
    `Echelon needs Node ${least} or later, and this is ${process.versions.node}. ` +
      'Install a newer one from https://nodejs.org, and try again.',
  );
  process.exit(2);
}

// npm writes its own record of node_modules last, so an install that was cut short has none.
function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(([path, wanted]) =>
    path in installed
      ? installed[path].version === wanted.version
      : wanted.optional || !path.includes('node_modules/'),
  );
}

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
