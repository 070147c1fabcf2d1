// A checkout is a folder with three parts:
//   files/  the work tree. Commands write here, so nothing in it is trusted
//   view/   the git dir that `files/.git` names, for the commands' own read-only git
//   own/    the git dir that Echelon uses, which nothing that a command does can mislead
import { existsSync, rmSync } from 'node:fs';
import { link, lstat, mkdir, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder, unlockFolder } from '../../folders';
import { errorCode } from '../errors';
import { type FileTree, MODES } from '../file-tree';
import type { Git } from '../git';
import { objectFormatOf, writeGitDir } from '../git-dir';
import type { ObjectCache } from '../object-cache';
import { foldersOf, pathOnDisk, type RawPath } from '../paths';
import type { Snapshot } from '../replay';
import type { Submodules } from '../submodules';

interface Target {
  cache: ObjectCache;
  head: Snapshot;
  submodules: Submodules;
}

export class Checkout {
  readonly dir: string;
  readonly viewDir: string;
  readonly ownDir: string;
  /** The base that it last served, and so most resembles. */
  base?: string;

  /** What the index lists, while the files may have strayed from it. */
  private inUse?: FileTree[];

  constructor(private readonly root: string) {
    this.dir = join(root, 'files');
    this.viewDir = join(root, 'view');
    this.ownDir = join(root, 'own');
  }

  /** Makes the files exactly those of `filesOf`, with HEAD and the index at `head`. */
  async reset(target: Target, filesOf = target.head.commit): Promise<Git> {
    try {
      await this.clean();
      return await this.fill(target, filesOf);
    } catch {
      await this.remove();
      return this.fill(target, filesOf);
    }
  }

  /** Removes all that is not tracked. Tracked files are put right by the next reset. */
  async clean(mayBeLocked = true): Promise<void> {
    if (!this.inUse) return;
    await this.requireFolder();
    if (mayBeLocked) await unlockFolder(this.dir);
    // Its few files go quicker like this than each by way of a thread.
    rmSync(this.viewDir, { recursive: true, force: true });
    await removeUntracked(this.dir, this.inUse, '');
    this.inUse = undefined;
  }

  /** A command can put a link in its place. */
  async requireFolder(): Promise<void> {
    if (!(await lstat(this.dir)).isDirectory())
      throw new Error(`${this.dir} is no longer a folder.`);
  }

  async remove(): Promise<void> {
    this.inUse = undefined;
    await removeFolder(this.root);
  }

  private async fill({ cache, head, submodules }: Target, filesOf: string): Promise<Git> {
    await mkdir(this.dir, { recursive: true });
    const format = objectFormatOf(head.commit);
    const checkout = {
      commit: head.commit,
      objectsDir: join(cache.dir, 'objects'),
      ignoreCase: existsSync(join(this.root, 'FILES')),
    };
    const flat = await submodules.flatten(head.commit);
    const own = writeGitDir(this.ownDir, { format, checkout: { ...checkout, commit: flat } });
    const git = own.with({ GIT_WORK_TREE: this.dir });

    await git.bytes(['read-tree', '--reset', '-u', await submodules.flatten(filesOf)]);
    if (filesOf !== head.commit) await git.bytes(['read-tree', '--reset', flat]);
    this.inUse = [head.tree, submodules.files];
    this.base = cache.base;

    const { shallow, gitlinks } = cache;
    writeGitDir(this.viewDir, { format, checkout, shallow, gitlinks });
    // Git replaces an index and never edits one, so the two part ways on the first write.
    const index = join(this.viewDir, 'index');
    await link(join(this.ownDir, 'index'), index);
    if (flat !== head.commit) {
      await git.with({ GIT_INDEX_FILE: index }).bytes(['read-tree', '--reset', head.commit]);
    }

    await this.nameGitDir('', this.viewDir);
    for (const { path, gitDir } of submodules.folders) {
      await makeFolder(this.dir, path);
      if (gitDir !== null) await this.nameGitDir(`${path}/`, gitDir);
    }
    return git;
  }

  private nameGitDir(prefix: RawPath, gitDir: string): Promise<void> {
    return writeFile(pathOnDisk(this.dir, `${prefix}.git`), `gitdir: ${gitDir}\n`, { flag: 'wx' });
  }
}

/** Follows no link: where case is ignored, a tracked one can stand in a folder's place. */
async function makeFolder(dir: string, path: RawPath): Promise<void> {
  for (const folder of foldersOf(`${path}/`).map((at) => pathOnDisk(dir, at))) {
    await mkdir(folder).catch(async (error: unknown) => {
      if (errorCode(error) !== 'EEXIST' || !(await lstat(folder)).isDirectory()) throw error;
    });
  }
}

/** `git clean` would leave pipes, sockets and any `.git`. */
async function removeUntracked(dir: string, trees: FileTree[], prefix: RawPath): Promise<void> {
  const folder = pathOnDisk(dir, prefix);
  const pending: Promise<void>[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true, encoding: 'latin1' })) {
    const path = prefix + entry.name;
    const isTracked = trees.some(
      (tree) => (tree.get(path)?.mode ?? MODES.gitlink) !== MODES.gitlink,
    );
    if (entry.isDirectory() && trees.some((tree) => tree.isFolder(path))) {
      pending.push(removeUntracked(dir, trees, `${path}/`));
    } else if (!isTracked || !(entry.isFile() || entry.isSymbolicLink())) {
      pending.push(rm(pathOnDisk(dir, path), { recursive: true, force: true }));
    }
  }
  // All must have ended before a failure lets the folder be built anew.
  await Promise.allSettled(pending);
  await Promise.all(pending);
  // A folder that held only empty submodules is unknown to git, which would never remove it.
  if (prefix !== '') await rmdir(folder).catch(() => undefined);
}
