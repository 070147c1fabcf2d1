import { readdir, realpath } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { existing, isWithin, outermost } from '../real-paths';
import type { Scratch } from './scratch';
import type { Toolchains } from './toolchains';

export interface Access {
  dir: string;
  /** Further folders that the command may read, such as the workspace's git directories. */
  readable: string[];
  writable: boolean;
  /** A real path to keep as HOME. Left out, the command gets an empty one of its own. */
  home?: string;
}

export type FilesystemPolicy = SandboxRuntimeConfig['filesystem'];

/** Every other top-level folder is hidden, since projects are kept in all sorts of places. */
const SYSTEM_FOLDERS =
  /^(s?bin|lib\w*|usr|etc|opt|var|run|dev|proc|sys|nix|gnu|snap|System|Library|Applications|private)$/;

/** People's files and secrets inside the system folders. Root could otherwise read them all. */
const PRIVATE_PATHS = [
  ...['/home', '/root', '/tmp', '/var/tmp', '/var/www', '/var/log', '/var/backups', '/var/mail'],
  ...['/run/user', '/run/media', '/run/secrets', '/run/credentials', '/var/lib/docker'],
  ...['/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/gshadow-', '/etc/ssh'],
  ...['/etc/ssl/private', '/System/Volumes/Data/Users'],
];

/** The runtime lets every command write here. */
const RUNTIME_TMP = '/tmp/claude';

/** What one command may read and write. A narrower rule beats a wider one. */
export async function filesystemPolicy(options: {
  access: Access;
  hidden: string[];
  scratch: Scratch;
  toolchains: Toolchains;
}): Promise<FilesystemPolicy> {
  const { access, scratch, toolchains } = options;
  const [dir, readable, hidden, personal, others] = await Promise.all([
    realpath(access.dir),
    existing(access.readable),
    existing(options.hidden),
    // The scratch folder is not in the temporary one if that has a long path, as on macOS.
    existing([homedir(), tmpdir(), dirname(scratch.dir), ...PRIVATE_PATHS]),
    foreignTopFolders(),
  ]);
  // HOME can be `/` in a container.
  const closed = [...personal, ...others].filter((path) => path !== '/');
  const programs = outermost(
    toolchains.readable.filter(
      (path) =>
        closed.some((folder) => isWithin(path, folder)) &&
        !personal.some((folder) => isWithin(folder, path)) &&
        !hidden.some((folder) => isWithin(path, folder)),
    ),
  );
  const credentials = toolchains.credentials.filter((file) =>
    programs.some((folder) => isWithin(file, folder)),
  );

  refuseGlobs([dir, ...readable, ...hidden, ...personal]);
  const own = [scratch.home, scratch.tmp, ...(access.home ? [access.home] : [])];
  const allowWrite = [...own, ...(access.writable ? [dir] : [])];
  // Only paths that exist: the runtime would put a placeholder file where one does not.
  const frozen = await existing([join(dir, '.git'), ...readable, RUNTIME_TMP]);
  return {
    denyRead: [...new Set([...closed, ...hidden, ...credentials])],
    // Not `scratch.dir`: a readable folder makes the writable ones inside it read-only.
    allowRead: [...programs, scratch.commandFile, ...own, dir, ...readable],
    allowWrite,
    denyWrite: frozen.filter((folder) => !allowWrite.some((path) => isWithin(path, folder))),
  };
}

async function foreignTopFolders(): Promise<string[]> {
  const entries = await readdir('/', { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory() && !SYSTEM_FOLDERS.test(entry.name))
    .map((entry) => `/${entry.name}`);
}

/** The runtime would read such a path as a pattern, and silently leave it unprotected. */
function refuseGlobs(paths: string[]): void {
  const path = paths.find((candidate) => /[*?[\]]/.test(candidate));
  if (path === undefined) return;
  throw new Error(`Cannot protect ${path}. Rename it, so that its path has none of * ? [ ].`);
}
