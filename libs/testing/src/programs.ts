import { spawnSync } from 'node:child_process';
import which from 'which';
import { hasDocker } from './docker';

export type Program = 'chromium' | 'linux' | 'postgres' | 'python' | 'redis' | 'sandbox';

const onPath = (name: string): boolean => which.sync(name, { nothrow: true }) !== null;
const succeeds = (program: string, ...args: string[]): boolean =>
  spawnSync(program, args).status === 0;

const PROGRAMS: Record<Program, { works: () => boolean; missing: string }> = {
  chromium: {
    works: () => findChromium() !== undefined,
    missing: 'Chromium is missing: run `sudo apt-get install chromium-headless-shell`',
  },
  linux: { works: () => process.platform === 'linux', missing: 'It needs Linux' },
  postgres: {
    works: () =>
      succeeds('sh', '-c', '"$(pg_config --bindir)/postgres" --version && psql --version'),
    missing:
      'PostgreSQL is missing: run `sudo apt-get install postgresql` or `brew install postgresql`',
  },
  python: {
    works: () => succeeds('python3', '-c', 'import ensurepip, venv'),
    missing: 'Python is missing: run `sudo apt-get install python3-venv` or `brew install python`',
  },
  redis: {
    works: () => onPath('redis-server') || hasDocker(),
    missing:
      'Redis is missing: start Docker, or run `sudo apt-get install redis-server` or ' +
      '`brew install redis`',
  },
  sandbox: {
    works: () =>
      process.platform === 'darwin' ? onPath('sandbox-exec') : onPath('socat') && bubblewrapWorks(),
    missing:
      'The sandbox is missing: run `sudo apt-get install bubblewrap socat ripgrep`, and on Ubuntu ' +
      '`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`',
  },
};

/** The whole browser spends a second of processor time on each new window's own interface. */
export function findChromium(): string | undefined {
  return ['chromium-headless-shell', 'chromium']
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);
}

export function hasProgram(program: Program): boolean {
  return PROGRAMS[program].works();
}

export function howToGet(program: Program): string {
  return `${PROGRAMS[program].missing}.`;
}

/** Being installed is not enough: many containers, and Ubuntu, withhold user namespaces. */
function bubblewrapWorks(): boolean {
  const args = ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true'];
  return spawnSync('bwrap', args).status === 0;
}
