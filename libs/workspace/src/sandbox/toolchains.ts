import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { existing } from '../real-paths';
import { CERTIFICATE_VARIABLES } from './environment';

/** What the user's programs need in order to run once the home folder is hidden and HOME is moved. */
export interface Toolchains {
  /** PATH, and the variables that lead each version manager to its installation. */
  env: Record<string, string>;
  readable: string[];
  /** Files inside `readable` that may hold a token. */
  credentials: string[];
}

/**
 * Installations by their variable, and where they are without it. CARGO_HOME and GOPATH are left
 * out on purpose: downloads go there, so they have to follow the private HOME.
 */
const INSTALLATIONS: Record<string, string | null> = {
  NVM_DIR: '.nvm',
  VOLTA_HOME: '.volta',
  NODENV_ROOT: '.nodenv',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  RUSTUP_HOME: '.rustup',
  ASDF_DATA_DIR: '.asdf',
  SDKMAN_DIR: '.sdkman',
  MISE_DATA_DIR: '.local/share/mise',
  JAVA_HOME: null,
  GOROOT: null,
  DOTNET_ROOT: null,
  ANDROID_HOME: null,
  VIRTUAL_ENV: null,
  CONDA_PREFIX: null,
  PLAYWRIGHT_BROWSERS_PATH: null,
};

/** Beside `bin`, each marks the whole folder as an installation: Python, conda, Java, Go, Homebrew. */
const INSTALLATION_MARKS = ['pyvenv.cfg', 'conda-meta', 'lib/modules', 'pkg/tool', 'Cellar'];
/** What programs load from beside any other `bin`. Not `share`: ~/.local/share holds keyrings. */
const PROGRAM_PARTS = ['lib', 'lib64', 'libexec', 'include'];

const CREDENTIAL_FILES = [
  ...['.npmrc', 'etc/npmrc', 'pip.conf', '.pypirc', '.condarc'],
  ...['credentials', 'credentials.toml', '.netrc', '.env'],
];

export async function findToolchains(
  host: NodeJS.ProcessEnv = process.env,
  home = homedir(),
): Promise<Toolchains> {
  // A relative entry would let a workspace supply the programs that set up its own sandbox.
  const entries = (host.PATH ?? '/usr/bin:/bin').split(':').filter((entry) => isAbsolute(entry));
  const bins = await existing(entries);
  // A link in a hidden folder leads nowhere, so each entry is followed by its real path.
  const spellings = await Promise.all(
    entries.map(async (bin) => [bin, ...(await existing([bin]))]),
  );
  const env: Record<string, string> = { PATH: [...new Set(spellings.flat())].join(':') };

  const installations: string[] = [];
  for (const [name, usual] of Object.entries(INSTALLATIONS)) {
    const [root] = await existing([host[name] ?? (usual ? join(home, usual) : undefined)]);
    if (root === undefined) continue;
    env[name] = root;
    installations.push(root);
  }
  // Where `pip install --user` put its packages.
  env.PYTHONUSERBASE = host.PYTHONUSERBASE ?? join(home, '.local');

  // Otherwise node-gyp downloads Node's headers, from a host that is no package registry.
  const [node] = await existing(entries.map((bin) => join(bin, 'node')));
  const nodeDir = node && dirname(dirname(node));
  if (nodeDir && (await existing([join(nodeDir, 'include/node/node.h')])).length > 0)
    env.npm_config_nodedir = nodeDir;

  const linked = (await Promise.all(bins.map(linkTargets))).flat();
  const linkedBins = linked.map(dirname).filter((folder) => basename(folder) === 'bin');
  const allBins = [...new Set([...bins, ...linkedBins])];
  const supporting = (await Promise.all(allBins.map(supportOf))).flat();
  const packages = linked.flatMap((file) => /^.*?\/node_modules(?=\/)/.exec(file) ?? []);

  const roots = [...installations, ...allBins, ...allBins.map(dirname)];
  return {
    env,
    readable: await existing([
      ...new Set([...installations, ...allBins, ...supporting, ...packages, ...linked]),
      join(home, '.local/share/uv/python'),
      ...CERTIFICATE_VARIABLES.map((name) => host[name]),
    ]),
    credentials: await existing(
      [...new Set(roots)].flatMap((root) => CREDENTIAL_FILES.map((file) => join(root, file))),
    ),
  };
}

/** Installers such as pipx and npm put only links on PATH. */
async function linkTargets(bin: string): Promise<string[]> {
  const entries = await readdir(bin, { withFileTypes: true }).catch(() => []);
  const links = entries.filter((entry) => entry.isSymbolicLink());
  const targets = await existing(links.map((link) => join(bin, link.name)));
  // With a slash after it, only a folder resolves. A link to one is no program.
  const folders = await existing(targets.map((target) => `${target}/`));
  return targets.filter((target) => !folders.includes(target));
}

async function supportOf(bin: string): Promise<string[]> {
  const root = dirname(bin);
  const marks = await existing(INSTALLATION_MARKS.map((mark) => join(root, mark)));
  const isWhole = marks.length > 0 && basename(root) !== '.local';
  return isWhole ? [root] : PROGRAM_PARTS.map((part) => join(root, part));
}
