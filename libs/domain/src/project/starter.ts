// A first project file, from the manifests at the top of a repository.
import * as z from 'zod';

/** The text of a file at the top, or null. */
type Read = (name: string) => string | null;

interface Commands {
  setup: string[];
  checks: string[];
}

const NONE: Commands = { setup: [], checks: [] };

/**
 * A later pnpm refuses these older formats. Format 9 gets pnpm 10, not the latest: that ignores the
 * settings in package.json, and then refuses a lockfile that was made with them.
 */
const PNPM_OF_LOCKFILE: Record<string, string> = { 5: '7', 6: '8' };

const manifestSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.unknown()).catch({}),
});

const REST = `# Servers that checks need. Each command gets its own, and they end with it.
# services:
#   db:
#     start: |
#       PATH=$(pg_config --bindir):$PATH
#       initdb --no-sync -U postgres -A trust "$SERVICE_DIR"
#       exec postgres -F -D "$SERVICE_DIR" -k '' -p 5432
#     ready: pg_isready -h 127.0.0.1 -p 5432 -U postgres
#     variables:
#       DATABASE_URL: postgres://postgres@127.0.0.1:5432/postgres

# Files and folders that no run may change.
# protected: [.github]

# Ignored files and variables from your machine that commands need. They travel encrypted.
# bring:
#   files: [.env]
#   variables: [NPM_TOKEN] # the operator's config must allow each name
`;

export function starterFile(read: Read): string {
  const found = [node, python, go, rust, ruby].map((detect) => detect(read));
  const setup = found.flatMap((commands) => commands.setup);
  const checks = found.flatMap((commands) => commands.checks);
  if (checks.length === 0 && /^test\s*:/m.test(read('Makefile') ?? '')) checks.push('make test');

  // A key that is left out is worked out for each run, which an empty list would prevent.
  const list = (key: string, commands: string[], example: string): string =>
    commands.length === 0
      ? `# ${key}:\n#   - ${example}\n`
      : `${key}:\n${commands.map((command) => `  - ${command}\n`).join('')}`;
  return [
    `# Installs what the project needs, in the sandbox.\n${list('setup', setup, 'make deps')}`,
    `# All of them must pass before a branch is delivered.\n${list('checks', checks, 'make test')}`,
    REST,
  ].join('\n');
}

function node(read: Read): Commands {
  const text = read('package.json');
  if (text === null) return NONE;
  const { packageManager, scripts } = manifestIn(text);
  const has = (...names: string[]): boolean => names.some((name) => read(name) !== null);
  const uses = (name: string, ...locks: string[]): boolean =>
    packageManager === '' ? has(...locks) : packageManager.startsWith(`${name}@`);

  const [tool, install] = uses('pnpm', 'pnpm-lock.yaml')
    ? ['pnpm', 'install --frozen-lockfile']
    : uses('yarn', 'yarn.lock')
      ? ['yarn', `install ${has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`]
      : uses('bun', 'bun.lock', 'bun.lockb')
        ? ['bun', 'install --frozen-lockfile']
        : ['npm', has('package-lock.json', 'npm-shrinkwrap.json') ? 'ci' : 'install'];
  const checks = ['build', 'typecheck', 'lint', 'test'].filter((name) => {
    const script = scripts[name];
    return typeof script === 'string' && !script.includes('no test specified');
  });
  return {
    setup: [...managerSetup(tool, packageManager, read), `${tool} ${install}`],
    checks: checks.map((name) => `${tool} run ${name}`),
  };
}

const INSTALL = 'npm install --global --prefix ~/.local';

/** A worker may lack pnpm or Yarn, and scripts call them by name, so they go on the PATH. */
function managerSetup(tool: string, packageManager: string, read: Read): string[] {
  if (tool !== 'pnpm' && tool !== 'yarn') return [];
  // Only Corepack checks a pinned hash, and Yarn from version 2 on is no npm package. Node comes without it.
  if (/\+sha|^yarn@(?!1\.)/.test(packageManager)) return [`${INSTALL} corepack`];
  const pin = new RegExp(`^${tool}[@ ](\\d[\\w.-]*)`, 'm');
  const pinned = pin.exec(`${packageManager}\n${read('.tool-versions') ?? ''}`)?.[1];
  const format = /^lockfileVersion: '?(\d+)/.exec(read('pnpm-lock.yaml') ?? '')?.[1] ?? '';
  // Yarn 1 hands over to a later one that the repository holds.
  const version = tool === 'yarn' && !pinned?.startsWith('1.') ? '1' : pinned;
  return [`${INSTALL} ${tool}@${version ?? PNPM_OF_LOCKFILE[format] ?? '10'}`];
}

function manifestIn(text: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    return { packageManager: '', scripts: {} };
  }
}

function python(read: Read): Commands {
  const pyproject = read('pyproject.toml') ?? '';
  const requirements = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'].filter(
    (name) => read(name) !== null,
  );
  const isPackage = /^\[(project|build-system)\]/m.test(pyproject) || read('setup.py') !== null;
  if (!isPackage && requirements.length === 0) return NONE;
  if (read('uv.lock') !== null)
    return { setup: ['uv sync --frozen'], checks: ['uv run --no-sync pytest'] };

  const optional = /^\[project\.optional-dependencies\]\s([^]*?)(?=^\[|$(?![^]))/m.exec(
    pyproject,
  )?.[1];
  const extras = ['dev', 'test', 'tests'].filter((name) =>
    new RegExp(`^${name}\\s*=`, 'm').test(optional ?? ''),
  );
  const wanted = [
    ...(isPackage ? [extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .'] : []),
    ...requirements.map((name) => `-r ${name}`),
    'pytest',
  ];
  return {
    setup: [`python3 -m venv .venv && .venv/bin/pip install ${wanted.join(' ')}`],
    checks: ['.venv/bin/python -m pytest'],
  };
}

function go(read: Read): Commands {
  if (read('go.mod') === null) return NONE;
  return { setup: ['go mod download'], checks: ['go vet ./...', 'go test ./...'] };
}

function rust(read: Read): Commands {
  return read('Cargo.toml') === null ? NONE : { setup: ['cargo fetch'], checks: ['cargo test'] };
}

function ruby(read: Read): Commands {
  if (read('Gemfile') === null) return NONE;
  return {
    setup: ['bundle config set path "$HOME/gems" && bundle install'],
    checks: [read('.rspec') === null ? 'bundle exec rake test' : 'bundle exec rspec'],
  };
}
