import { readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { SERVER_ENV, type Account } from './account';
import { embeddedBinaries } from './embedded';

const OLDEST_MAJOR = 13;

/** Each holds one folder for each version: Debian's, Red Hat's, Homebrew's, Postgres.app's. */
const VERSIONED = [
  { parent: '/usr/lib/postgresql', name: /^\d+$/ },
  { parent: '/usr', name: /^pgsql-\d+$/ },
  { parent: '/opt/homebrew/opt', name: /^postgresql(@\d+)?$/ },
  { parent: '/usr/local/opt', name: /^postgresql(@\d+)?$/ },
  { parent: '/home/linuxbrew/.linuxbrew/opt', name: /^postgresql(@\d+)?$/ },
  { parent: '/Applications/Postgres.app/Contents/Versions', name: /^\d+$/ },
];

/** The folder of `initdb` and `postgres`, of version `major` if one is needed. */
export async function findBinaries(account: Account, major?: number): Promise<string> {
  const found = new Set<number>();
  for await (const bin of candidates(account)) {
    const version = await majorOf(bin, account);
    if (version === null) continue;
    if (major === undefined ? version >= OLDEST_MAJOR : version === major) return bin;
    found.add(version);
  }

  const install =
    process.platform === 'darwin'
      ? `brew install postgresql@${major ?? 17}`
      : `sudo apt-get install postgresql${major === undefined ? '' : `-${major}`}`;
  throw new Error(
    (major === undefined
      ? `Echelon needs PostgreSQL ${OLDEST_MAJOR} or later`
      : `The data folder was made by PostgreSQL ${major} and needs that version`) +
      `, but this machine has ${found.size > 0 ? `only ${[...found].join(', ')}` : 'none that runs'}. ` +
      `Run \`${install}\`, or set DATABASE_URL to a server of your own.`,
  );
}

/** The machine's own builds first: the embedded one is a third party's. */
async function* candidates(account: Account): AsyncIterable<string> {
  for (const program of (await which('postgres', { all: true, nothrow: true })) ?? []) {
    yield dirname(await realpath(program));
  }
  for (const { parent, name } of VERSIONED) {
    const versions = (await readdir(parent).catch(() => [])).filter((entry) => name.test(entry));
    versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    yield* versions.map((version) => join(parent, version, 'bin'));
  }
  const condaRoots = ['miniforge3', 'micromamba'].map((name) => join(homedir(), name));
  for (const prefix of [process.env.CONDA_PREFIX, ...condaRoots, '/opt/conda']) {
    if (prefix) yield join(prefix, 'bin');
  }
  yield* embeddedBinaries(account);
}

/** Null unless the account can run a server's `initdb` there; client packages ship one alone. */
async function majorOf(bin: string, account: Account): Promise<number | null> {
  if (!(await which(join(bin, 'initdb'), { nothrow: true }))) return null;
  const { failed, stdout } = await execa(join(bin, 'postgres'), ['--version'], {
    ...account,
    cwd: '/',
    env: SERVER_ENV,
    extendEnv: false,
    reject: false,
  });
  const major = failed ? undefined : /\(PostgreSQL\) (\d+)/.exec(stdout)?.[1];
  return major === undefined ? null : Number(major);
}
