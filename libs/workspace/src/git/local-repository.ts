import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isolatedGit, operatorGit } from './environment';
import { GitError, nullIfRefused, RepositoryError } from './errors';
import type { Git } from './git';
import { isObjectId, type ObjectFormat } from './git-dir';
import type { Gitlink } from './gitlinks';
import { matchPointers } from './import/lfs';
import { displayPath } from './paths';
import { Roots } from './roots';
import { type GitSettings, readSettings } from './settings';

/** Delivered branches are named `echelon/…`, which git cannot hold beside a branch of this name. */
export const BRANCH_FOLDER = 'echelon';

const HEADS = 'refs/heads/';
const STATUS_TIMEOUT_MS = 30_000;

interface Place {
  /** The top of the work tree. Null where there is none. */
  workTree: string | null;
  gitDir: string;
  /** The git dir that all its worktrees share. */
  commonDir: string;
  /** It was found from a folder below its top. */
  isSubfolder: boolean;
}

/** A user's repository on this machine. Nothing here writes to it or runs its programs. */
export class LocalRepository {
  private knownSettings?: Promise<GitSettings>;

  private constructor(
    readonly git: Git,
    readonly place: Place,
    readonly format: ObjectFormat,
    private readonly roots: Roots,
  ) {}

  get top(): string {
    return this.place.workTree ?? this.place.gitDir;
  }

  static async find(given: string, roots = Roots.ANY): Promise<LocalRepository> {
    await roots.checkPath(given);
    const path = await realpath(given).catch(() => {
      throw new RepositoryError(
        'repo',
        `There is no repository at ${given}: the folder is missing or cannot be read. Check the path.`,
      );
    });
    // Root goes on to act as the owner, which is the protection that git's own check stands for.
    const finder = isRoot() ? operatorGit().withConfig([['safe.directory', '*']]) : operatorGit();
    const ask = (...questions: string[]): Promise<string[]> =>
      finder.lines(['-C', path, 'rev-parse', ...questions]).catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new RepositoryError(
          'repo',
          `${given} cannot be opened as a git repository. Check the path, or run "git init" there ` +
            `and commit your files. Git said: ${error.reason}`,
        );
      });

    // The way up comes last, since at the top it is empty.
    const [gitDir = '', commonDir = '', isInside, format, wayUp = ''] = await ask(
      ...['--absolute-git-dir', '--path-format=absolute', '--git-common-dir'],
      ...['--is-inside-work-tree', '--show-object-format', '--show-cdup'],
    );
    const workTree = isInside === 'true' ? resolve(path, wayUp) : null;
    const top = workTree ?? gitDir;
    const git = (await gitAsOwner(gitDir)).with(workTree ? { GIT_WORK_TREE: workTree } : {});
    await roots.checkRepository(git, top, given);
    const place = { workTree, gitDir, commonDir, isSubfolder: top !== path };
    return new LocalRepository(git, place, format === 'sha256' ? format : 'sha1', roots);
  }

  async commitAt(ref: string): Promise<string | null> {
    const commit = await this.git
      .line(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
      .catch(nullIfRefused);
    return commit !== null && isObjectId(commit) ? commit : null;
  }

  /** Null on a detached HEAD. */
  async currentBranch(): Promise<string | null> {
    const ref = await this.git.line(['symbolic-ref', 'HEAD']).catch(nullIfRefused);
    return ref?.replace(HEADS, '') ?? null;
  }

  /** Each branch with its commit. */
  async branches(): Promise<Map<string, string>> {
    const format = '--format=%(refname:lstrip=2) %(objectname)';
    const lines = await this.git.lines(['for-each-ref', format, HEADS]);
    return new Map(lines.map((line) => line.split(' ') as [string, string]));
  }

  /** As they were when first asked for. */
  settings(): Promise<GitSettings> {
    return (this.knownSettings ??= readSettings(this.git));
  }

  /** What git resolves relative submodule URLs against: the default remote, or else this folder. */
  async address(branch: string | null): Promise<string> {
    const settings = await this.settings();
    const remote = (branch && settings.get(`branch.${branch}.remote`)) || 'origin';
    const url = settings.get(`remote.${remote}.url`) ?? '.';
    return url.includes(':') ? url : resolve(this.top, url);
  }

  /** Where a submodule's commits may lie: its checkout, and then the stores that git keeps for it. */
  async clonesOf({ path, name }: Gitlink): Promise<LocalRepository[]> {
    const clones: LocalRepository[] = [];
    const folder = join(this.top, displayPath(path));
    if (this.place.workTree && existsSync(join(folder, '.git'))) {
      const checkout = await LocalRepository.find(folder, this.roots).catch(nullIfUnusable);
      if (checkout && !checkout.place.isSubfolder) clones.push(checkout);
    }
    if (name === null || name.split('/').includes('..')) return clones;

    for (const gitDir of new Set([this.place.gitDir, this.place.commonDir])) {
      const store = join(gitDir, 'modules', name);
      if (!existsSync(store)) continue;
      // Its config names a work tree that may be gone, and git would stop at that.
      const git = (await gitAsOwner(store)).with({ GIT_WORK_TREE: store });
      if ((await this.roots.checkRepository(git, store, store).catch(nullIfUnusable)) === null)
        continue;
      const place = { workTree: null, gitDir: store, commonDir: store, isSubfolder: false };
      clones.push(new LocalRepository(git, place, this.format, this.roots));
    }
    return clones;
  }

  /** Null if git could not tell in time. */
  async hasUncommittedEdits(): Promise<boolean | null> {
    if (!this.place.workTree) return false;
    // To compare a file, git would run the repository's filters on it.
    const keys = [...(await this.settings()).keys()];
    const filters = keys.filter((key) => key.startsWith('filter.'));
    const status = [
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '-unormal',
      '--ignore-submodules=dirty',
    ];
    const edits = await this.git
      .withConfig(filters.map((key) => [key, '']))
      .records(['-C', this.top, ...status], { timeoutMs: STATUS_TIMEOUT_MS })
      .catch(nullIfRefused);
    if (edits === null) return null;
    if (edits.length === 0) return false;
    // Without its filter, git takes an LFS file that was merely touched for a modified one.
    const modified = edits.flatMap((edit) => /^ M (.*)/s.exec(edit)?.[1] ?? []);
    return modified.length < edits.length || !(await matchPointers(this.git, this.top, modified));
  }
}

function nullIfUnusable(error: unknown): null {
  return error instanceof RepositoryError ? null : nullIfRefused(error);
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Root acts as the repository's owner, so that whatever it adds is theirs from the first byte. */
async function gitAsOwner(gitDir: string): Promise<Git> {
  const { uid, gid } = await stat(gitDir);
  if (isRoot() && uid !== 0) {
    const owner = isolatedGit().with({ GIT_DIR: gitDir }).as({ uid, gid });
    // An unpacked archive under /root can have an owner who has no way in.
    if (await owner.line(['rev-parse', '--git-dir']).catch(nullIfRefused)) return owner;
  }
  return operatorGit().with({ GIT_DIR: gitDir });
}
