import { Readable } from 'node:stream';
import type { AuditFinding, Diff, Mention, Revision } from '@echelon/domain';
import { LRUCache } from 'lru-cache';
import { claimProcessFolder, type ProcessFolder } from '../process-folder';
import type { ObjectStore } from '../types';
import { auditSnapshots } from './audit';
import { Bases } from './bases';
import { Changes } from './changes';
import { CheckoutPool } from './checkout/pool';
import { openWorkspace, type Workspace } from './checkout/workspace';
import { bundleOf, checkBranch, deliverCommit, type Target } from './delivery/delivery';
import { type Push, pushCommit } from './delivery/push';
import { nullIfRefused } from './errors';
import { FileTree } from './file-tree';
import { grepCommit } from './grep';
import { IdleCap } from './idle-cap';
import { type CacheLease, type ObjectCache, ObjectCaches } from './object-cache';
import { displayPath, type RawPath } from './paths';
import { diffCommits, readFileAt } from './reading';

interface Disk {
  folder: ProcessFolder;
  caches: ObjectCaches;
  pool: CheckoutPool;
  cap: IdleCap;
}

interface Options {
  dir: string;
  store: ObjectStore;
  /** For the checkouts and caches that nothing is using. */
  maxIdleBytes?: number;
}

const MAX_CACHED_CHARS = 8 * 1024 * 1024;

/** Turns revisions into commits, diffs and files. All that it keeps on disk is disposable. */
export class Workspaces {
  private readonly changes: Changes;
  private readonly files = new LRUCache<string, { text: string | null }>({
    maxSize: MAX_CACHED_CHARS,
    sizeCalculation: ({ text }, key) => key.length + (text?.length ?? 0),
  });
  private disk?: Promise<Disk>;
  private isClosed = false;

  constructor(private readonly options: Options) {
    this.changes = new Changes(options.store);
  }

  async commitOf(revision: Revision): Promise<string> {
    if (revision.changes.length === 0 && !revision.onto) return revision.base;
    return this.using(revision.base, (cache) => commitIn(cache, revision));
  }

  /** At most the first `maxBytes` of a file, following links within the tree. */
  async readFile(base: string, path: string, maxBytes: number): Promise<string | null> {
    const key = `${base} ${maxBytes} ${path}`;
    const cached = this.files.get(key);
    if (cached) return cached.text;
    const text = await this.using(base, ({ git }) => readFileAt(git, base, path, maxBytes));
    this.files.set(key, { text });
    return text;
  }

  listFiles(base: string): Promise<string[]> {
    return this.using(base, ({ tree }) => tree.paths().map(displayPath));
  }

  /** The parts of a base whose content is kept somewhere else. */
  externalsOf(base: string): Promise<{ submodules: string[]; usesLfs: boolean }> {
    return this.using(base, ({ gitlinks, usesLfs }) => ({
      submodules: gitlinks.map(({ path }) => displayPath(path)),
      usesLfs,
    }));
  }

  /** Each file of a checkout, with its mode, a space and its blob. */
  listing(revision: Revision): Promise<Map<RawPath, string>> {
    return this.using(revision.base, async (cache) => {
      const submodules = await cache.submodules.get();
      const flat = await submodules.flatten(await commitIn(cache, revision));
      const tree = await FileTree.read(cache.git, flat);
      return new Map(
        tree.paths().map((path) => [path, `${tree.get(path)?.mode} ${tree.get(path)?.blob}`]),
      );
    });
  }

  /** Those of the one-line strings that a commit holds. None shows in a process's arguments. */
  async foundIn(base: string, strings: string[]): Promise<Set<string>> {
    if (strings.length === 0) return new Set();
    const args = ['grep', '-I', '-F', '--only-matching', '-h', '-f', '-', base];
    const found = await this.using(base, ({ git }) =>
      git.lines(args, { input: strings.join('\n') }).catch(nullIfRefused),
    );
    return new Set(found);
  }

  /** This process's own folder, which goes when it ends. */
  async folder(): Promise<string> {
    return (await this.claimDisk()).folder.path;
  }

  async diff(from: Revision, to: Revision, maxBytes: number): Promise<Diff> {
    return this.using(sharedBase(from, to), async (cache) =>
      diffCommits(cache.git, await commitIn(cache, from), await commitIn(cache, to), maxBytes),
    );
  }

  /** All that a revision changes, with the counts and no patch. */
  diffFromBase(revision: Revision): Promise<Diff> {
    return this.diff({ base: revision.base, changes: [] }, revision, 0);
  }

  /** What the step from one revision to the other does to tests and checkers, and what it leaves over. */
  async audit(from: Revision, to: Revision): Promise<AuditFinding[]> {
    return this.using(sharedBase(from, to), async ({ git, replay }) =>
      auditSnapshots(git, await replay.snapshot(from), await replay.snapshot(to)),
    );
  }

  /** Lines that hold any of the strings: at most 1,000, and 20 from a file. `paths` are not globs. */
  grep(revision: Revision, strings: string[], paths?: string[]): Promise<Mention[]> {
    return this.using(revision.base, async (cache) =>
      grepCommit(cache.git, await commitIn(cache, revision), strings, { paths }),
    );
  }

  async open(revision: Revision): Promise<Workspace> {
    const { pool } = await this.claimDisk();
    return this.handOver(revision.base, (lease) =>
      openWorkspace(lease, revision, { pool, changes: this.changes }),
    );
  }

  /**
   * Creates a branch in a local repository, under the next free suffix if the name is taken. With
   * `onto`, it fast-forwards a branch that is still at that commit and that no worktree is using.
   */
  deliver(revision: Revision, target: Target): Promise<{ branch: string; commit: string }> {
    return this.using(revision.base, async (cache) => {
      const commit = await commitIn(cache, revision);
      const onto = revision.onto && (await commitIn(cache, revision.onto.revision));
      return { branch: await deliverCommit(cache, { commit, onto }, target), commit };
    });
  }

  push(revision: Revision, push: Push): Promise<void> {
    return this.using(revision.base, async (cache) =>
      pushCommit(cache, await commitIn(cache, revision), push),
    );
  }

  /** A git bundle of the commits after the base. Read it to its end, or destroy it. */
  async bundle(revision: Revision, branch: string): Promise<Readable> {
    await checkBranch(branch);
    return this.handOver(revision.base, async (lease) => {
      const bytes = bundleOf(lease.cache, await commitIn(lease.cache, revision), branch);
      // A cache that cannot be removed now goes with the whole folder on close.
      const release = (): void => void lease.release().catch(() => undefined);
      return Readable.from(bytes, { objectMode: false }).once('close', release);
    });
  }

  /** Removes this process's folder, with any workspace that is still open. */
  async close(): Promise<void> {
    this.isClosed = true;
    const disk = await this.disk?.catch(() => undefined);
    await Promise.all([disk?.cap.stop(), disk?.pool.settle()]);
    await disk?.folder.remove();
  }

  private async using<T>(base: string, work: (cache: ObjectCache) => T | Promise<T>): Promise<T> {
    const lease = await (await this.claimDisk()).caches.lease(base);
    try {
      return await work(lease.cache);
    } finally {
      await lease.release();
    }
  }

  /** For results that outlive the call, and release the lease themselves. */
  private async handOver<T>(base: string, make: (lease: CacheLease) => Promise<T>): Promise<T> {
    const lease = await (await this.claimDisk()).caches.lease(base);
    try {
      return await make(lease);
    } catch (error) {
      await lease.release();
      throw error;
    }
  }

  private claimDisk(): Promise<Disk> {
    if (this.isClosed) throw new Error('The workspaces of this process are closed.');
    this.disk ??= claimProcessFolder(this.options.dir).then(
      (folder) => this.diskIn(folder),
      (error: unknown) => {
        this.disk = undefined;
        throw error;
      },
    );
    return this.disk;
  }

  private diskIn(folder: ProcessFolder): Disk {
    const { store, maxIdleBytes = Infinity } = this.options;
    const onIdle = (): void => cap.check();
    const caches = new ObjectCaches(folder.path, new Bases(store), this.changes, onIdle);
    const pool = new CheckoutPool(folder.path, onIdle);
    const cap: IdleCap = new IdleCap(maxIdleBytes, () => [...caches.idle(), ...pool.idle()]);
    return { folder, caches, pool, cap };
  }
}

async function commitIn(cache: ObjectCache, revision: Revision): Promise<string> {
  return (await cache.replay.snapshot(revision)).commit;
}

function sharedBase(from: Revision, to: Revision): string {
  if (from.base === to.base) return from.base;
  throw new Error(`Cannot compare revisions of two bases, ${from.base} and ${to.base}.`);
}
