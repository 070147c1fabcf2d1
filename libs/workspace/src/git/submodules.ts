// Echelon's own index lists a submodule's files as if they were the repository's. So one git process
// writes, compares or puts back all of them, and git never opens a `.git` that a command could write.
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import type { BaseRecord, Bases } from './bases';
import { AUTHOR } from './environment';
import { FileTree } from './file-tree';
import type { Git } from './git';
import { objectFormatOf, writeGitDir } from './git-dir';
import { walkSubmodules } from './gitlinks';
import { quotePath, type RawPath } from './paths';

/** The submodules of one base. No change can move a gitlink, so they suit every commit on it. */
export interface Submodules {
  /** Outer ones first. The git dir, for read-only git, is null if it was not imported. */
  folders: { path: RawPath; gitDir: string | null }[];
  files: FileTree;
  /** The commit with its submodules' files in the place of its gitlinks. It is never delivered. */
  flatten(commit: string): Promise<string>;
}

interface Loaded extends BaseRecord {
  gitDir: string;
  tree: string;
}

const MAX_FLATTENED = 1000;
const BRANCH = 'refs/heads/flat';

/** Brings a base's submodules into its cache, when a workspace first needs them. */
export class SubmoduleCache {
  private readonly mutex = new Mutex();
  private readonly loaded = new Map<string, Loaded>();
  private readonly missing = new Set<string>();
  private submodules?: Submodules;

  constructor(
    private readonly cache: BaseRecord & { dir: string; git: Git },
    private readonly bases: Bases,
  ) {}

  /** One that was missing is looked for again, since a later run on this base may have brought it. */
  get(): Promise<Submodules> {
    return this.mutex.runExclusive(async () => {
      const arrived = await Promise.all([...this.missing].map((commit) => this.bases.find(commit)));
      if (arrived.some(Boolean)) this.submodules = undefined;
      return (this.submodules ??= await this.gather());
    });
  }

  private async gather(): Promise<Submodules> {
    const found = new Map<RawPath, Loaded | null>();
    const loading = new Mutex();
    this.missing.clear();
    const unvisited = await walkSubmodules<BaseRecord>(this.cache, async ({ commit }, path) => {
      const loaded = await loading.runExclusive(() => this.load(commit));
      if (!loaded) this.missing.add(commit);
      found.set(path, loaded);
      return loaded;
    });
    for (const path of unvisited) found.set(path, null);
    if (found.size === 0) {
      return { folders: [], files: FileTree.empty(), flatten: (commit) => Promise.resolve(commit) };
    }

    const { git } = this.cache;
    const edits = [...found].map(([path, loaded]) =>
      loaded ? `M 040000 ${loaded.tree} ${quotePath(path)}` : `D ${quotePath(path)}`,
    );
    const flattened = new LRUCache<string, string>({
      max: MAX_FLATTENED,
      ignoreFetchAbort: true,
      fetchMethod: (commit) => commitOf(git, [`from ${commit}`, ...edits]),
    });
    return {
      folders: [...found].map(([path, loaded]) => ({ path, gitDir: loaded?.gitDir ?? null })),
      files: await FileTree.read(git, await commitOf(git, edits)),
      flatten: (commit) => flattened.forceFetch(commit),
    };
  }

  private async load(commit: string): Promise<Loaded | null> {
    const known = this.loaded.get(commit);
    if (known) return known;
    const record = await this.bases.find(commit);
    if (!record) return null;

    const { dir, git } = this.cache;
    await git.bytes(['index-pack', '--stdin'], { input: this.bases.pack(commit) });
    // Commands cannot write to it, so all workspaces share it.
    const gitDir = join(modulesDirOf(dir), commit);
    const checkout = { commit, objectsDir: join(dir, 'objects'), ignoreCase: false };
    const view = writeGitDir(gitDir, { ...record, format: objectFormatOf(commit), checkout });
    await view.bytes(['read-tree', commit]);

    const loaded = { ...record, gitDir, tree: await git.line(['rev-parse', `${commit}^{tree}`]) };
    this.loaded.set(commit, loaded);
    return loaded;
  }
}

export function modulesDirOf(cacheDir: string): string {
  return join(cacheDir, 'modules');
}

function commitOf(git: Git, commands: string[]): Promise<string> {
  const committer = `committer ${AUTHOR.name} <${AUTHOR.email}> 0 +0000`;
  const input = [
    ...[`commit ${BRANCH}`, 'mark :1', committer, 'data 0', ...commands, ''],
    // A branch that ends up empty is not written.
    ...['get-mark :1', `reset ${BRANCH}`, '', 'done\n'],
  ].join('\n');
  return git.line(['fast-import', '--quiet', '--done'], { input });
}
