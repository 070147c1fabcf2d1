// A repository can send git elsewhere on the disk: by a gitfile, a work tree or an include in its
// config, alternates, or a symbolic link in its git dir. So it is not enough to check the given path.
import { readdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { existing, isWithin } from '../real-paths';
import { RepositoryError } from './errors';
import type { Git } from './git';

/** The folders under which a repository may be given by its path. */
export class Roots {
  static readonly ANY = new Roots(null);

  constructor(private readonly folders: string[] | null) {}

  /** Says the same of a path outside whether or not it exists. */
  async checkPath(path: string): Promise<void> {
    if (this.folders === null) return;
    const real = await realpath(path).catch(() => null);
    const roots = [...(await existing(this.folders)), ...(real === null ? this.folders : [])];
    if (roots.some((root) => isWithin(real ?? resolve(path), root))) return;
    throw this.refusal(
      this.folders.length === 0
        ? 'This gateway reads no repository by its path.'
        : `${path} is outside the folders that this gateway may read.`,
    );
  }

  /** Checks every place that git would read or write for the repository at `top`. */
  async checkRepository(git: Git, top: string, shownAs: string): Promise<void> {
    if (this.folders === null) return;
    const roots = await existing(this.folders);
    // Asked afresh, since even a submodule's store can name another folder as its common one.
    const ask = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
    const gitDirs = await git.lines(ask);
    const seen = new Set<string>();
    const inside = async (path: string, by: string): Promise<string> => {
      // A link to nothing counts too, since git would create its target.
      const real = await realpath(path).catch(() => null);
      if (real !== null && roots.some((root) => isWithin(real, root))) return real;
      throw this.refusal(
        `${shownAs} leads out of the folders that this gateway may read, by ${by}.`,
      );
    };
    const walk = async (path: string, by: string): Promise<void> => {
      const folder = await inside(path, by);
      if (seen.has(folder)) return;
      seen.add(folder);
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        // Hooks are often links, and never run.
        const isHooks = entry.name === 'hooks' && gitDirs.includes(folder);
        if (isHooks || !(entry.isDirectory() || entry.isSymbolicLink())) continue;
        await walk(join(folder, entry.name), 'a symbolic link in its git dir');
      }
    };

    await inside(top, 'its work tree');
    for (const gitDir of gitDirs) await walk(gitDir, 'its git dir');
    for (const store of await alternates(git)) await walk(store, 'its alternates');
    for (const file of await configFiles(git)) await inside(file, 'an include in its config');
  }

  private refusal(cause: string): RepositoryError {
    return new RepositoryError(
      'repo',
      `${cause} Upload it with \`echelon run\`, give an https or ssh URL, or have the operator ` +
        'add its folder to repositories.allowedRoots.',
    );
  }
}

/** Theirs too. One whose name git has to quote is then not found, and so is refused. */
async function alternates(git: Git): Promise<string[]> {
  const lines = await git.withConfig([['core.quotePath', 'false']]).lines(['count-objects', '-v']);
  return lines.flatMap((line) => /^alternate: (.*)/s.exec(line)?.[1] ?? []);
}

async function configFiles(git: Git): Promise<Set<string>> {
  const listed = await git.bytes(['config', '--list', '--show-scope', '--show-origin', '-z']);
  const origins = `\0${listed.toString()}`.matchAll(/\0(?:local|worktree)\0file:([^\0]+)/g);
  return new Set([...origins].map(([, file = '']) => file));
}
