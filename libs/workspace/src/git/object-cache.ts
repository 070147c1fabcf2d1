import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../folders';
import type { BaseRecord, Bases } from './bases';
import type { Changes } from './changes';
import { FileTree } from './file-tree';
import type { Git } from './git';
import { objectFormatOf, writeGitDir } from './git-dir';
import type { Idle } from './idle-cap';
import { Replay } from './replay';
import { SubmoduleCache } from './submodules';

/** A bare repository with one base, and the commits that this process has built on it. */
export interface ObjectCache extends BaseRecord {
  base: string;
  dir: string;
  git: Git;
  tree: FileTree;
  replay: Replay;
  submodules: SubmoduleCache;
}

export interface CacheLease {
  cache: ObjectCache;
  release(): Promise<void>;
}

interface Entry {
  loading: Promise<ObjectCache>;
  users: number;
  /** Set while it has no users. */
  idle?: Idle;
}

const MAX_IDLE_CACHES = 8;
const MAX_GROWTH_BYTES = 1024 ** 3;

/** Loads caches on demand, and removes only those that nothing is using. */
export class ObjectCaches {
  /** Least recently leased first. */
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly dir: string,
    private readonly bases: Bases,
    private readonly changes: Changes,
    private readonly onIdle: () => void,
  ) {}

  async lease(base: string): Promise<CacheLease> {
    const entry: Entry = this.entries.get(base) ?? { loading: this.load(base), users: 0 };
    this.entries.delete(base);
    this.entries.set(base, entry);
    entry.users++;
    entry.idle = undefined;

    const cache = await entry.loading.catch((error: unknown) => {
      this.forget(base, entry);
      throw error;
    });
    const release = async (): Promise<void> => {
      entry.users--;
      // An overgrown cache takes no new users, and goes with the last of its present ones.
      if (cache.replay.writtenBytes > MAX_GROWTH_BYTES) this.forget(base, entry);
      if (entry.users > 0) return;
      const drop = async (): Promise<void> => {
        if (entry.idle !== idle) return;
        this.forget(base, entry);
        await removeFolder(cache.dir);
      };
      const idle = (entry.idle = { dir: cache.dir, since: Date.now(), drop });
      if (this.entries.get(base) !== entry) return drop();
      this.onIdle();
      const surplus = this.idle().slice(0, -MAX_IDLE_CACHES);
      await Promise.all(surplus.map((oldest) => oldest.drop()));
    };
    return { cache, release };
  }

  idle(): Idle[] {
    return [...this.entries.values()].flatMap(({ idle }) => idle ?? []);
  }

  private forget(base: string, entry: Entry): void {
    if (this.entries.get(base) === entry) this.entries.delete(base);
  }

  private async load(base: string): Promise<ObjectCache> {
    const record = await this.bases.get(base);
    const dir = await mkdtemp(join(this.dir, 'cache-'));
    try {
      const git = writeGitDir(dir, { format: objectFormatOf(base), shallow: record.shallow });
      await git.bytes(['index-pack', '--stdin'], { input: this.bases.pack(base) });
      const tree = await FileTree.read(git, base);
      const replay = new Replay(git, { commit: base, tree }, this.changes);
      const submodules = new SubmoduleCache({ ...record, dir, git }, this.bases);
      return { ...record, base, dir, git, tree, replay, submodules };
    } catch (error) {
      await removeFolder(dir);
      throw error;
    }
  }
}
