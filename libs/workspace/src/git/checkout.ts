// A checkout is a folder with three parts:
//   files/  the work tree. Commands write here, so nothing in it is trusted
//   view/   the git dir that `files/.git` names, for the commands' own read-only git
//   own/    the git dir that Echelon uses, which nothing that a command does can mislead
import { existsSync } from 'node:fs';
import { link, lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type FileTree, MODES } from './file-tree';
import { removeFolder, unlockFolder } from './folders';
import type { Git } from './git';
import { objectFormatOf, writeGitDir } from './git-dir';
import type { ObjectCache } from './object-cache';
import { pathOnDisk, type RawPath } from './paths';
import type { Snapshot } from './replay';

export class Checkout {
  readonly dir: string;
  readonly viewDir: string;
  readonly ownDir: string;
  /** The base that it last served, and so most resembles. */
  base?: string;

  /** What the index lists, while the files may have strayed from it. */
  private inUse?: FileTree;

  constructor(private readonly root: string) {
    this.dir = join(root, 'files');
    this.viewDir = join(root, 'view');
    this.ownDir = join(root, 'own');
  }

  /** Makes the files exactly those of `filesOf`, with HEAD and the index at `head`. */
  async reset(cache: ObjectCache, head: Snapshot, filesOf = head.commit): Promise<Git> {
    try {
      await this.clean();
      return await this.fill(cache, head, filesOf);
    } catch {
      await this.remove();
      return this.fill(cache, head, filesOf);
    }
  }

  /** Removes all that is not tracked. Tracked files are put right by the next reset. */
  async clean(): Promise<void> {
    if (!this.inUse) return;
    if (!(await lstat(this.dir)).isDirectory()) throw new Error(`${this.dir} was replaced.`);
    await Promise.all([unlockFolder(this.dir), removeFolder(this.viewDir)]);
    await removeUntracked(this.dir, this.inUse, '');
    this.inUse = undefined;
  }

  async remove(): Promise<void> {
    this.inUse = undefined;
    await removeFolder(this.root);
  }

  private async fill(cache: ObjectCache, head: Snapshot, filesOf: string): Promise<Git> {
    await mkdir(this.dir, { recursive: true });
    const format = objectFormatOf(head.commit);
    const checkout = {
      commit: head.commit,
      objectsDir: join(cache.dir, 'objects'),
      ignoreCase: existsSync(join(this.root, 'FILES')),
    };
    const own = await writeGitDir(this.ownDir, { format, checkout });
    const git = own.with({ GIT_WORK_TREE: this.dir });

    await git.bytes(['read-tree', '--reset', '-u', filesOf]);
    if (filesOf !== head.commit) await git.bytes(['read-tree', '--reset', head.commit]);
    this.inUse = head.tree;
    this.base = cache.base;

    await writeGitDir(this.viewDir, { format, checkout, shallow: cache.shallow });
    // Git replaces an index and never edits one, so the two part ways on the first write.
    await link(join(this.ownDir, 'index'), join(this.viewDir, 'index'));
    await writeFile(join(this.dir, '.git'), `gitdir: ${this.viewDir}\n`, { flag: 'wx' });
    return git;
  }
}

/** `git clean` would leave pipes, sockets, any `.git`, and whatever lies in a submodule's folder. */
async function removeUntracked(dir: string, tree: FileTree, prefix: RawPath): Promise<void> {
  const folder = pathOnDisk(dir, prefix);
  const pending: Promise<void>[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true, encoding: 'latin1' })) {
    const path = prefix + entry.name;
    const mode = tree.get(path)?.mode;
    if (entry.isDirectory() && (mode === MODES.gitlink || tree.isFolder(path))) {
      pending.push(removeUntracked(dir, tree, `${path}/`));
    } else if (!mode || mode === MODES.gitlink || !(entry.isFile() || entry.isSymbolicLink())) {
      pending.push(rm(pathOnDisk(dir, path), { recursive: true, force: true }));
    }
  }
  // All must have ended before a failure lets the folder be built anew.
  await Promise.allSettled(pending);
  await Promise.all(pending);
}
