import { join } from 'node:path';
import type { ChangeId, Revision } from '@echelon/domain';
import { Mutex } from 'async-mutex';
import type { Capture } from '../../types';
import type { Changes } from '../changes';
import type { CacheLease } from '../object-cache';
import { displayPath, type RawPath } from '../paths';
import { modulesDirOf } from '../submodules';
import { findEdits } from './capture';
import { changedPaths } from './changed-paths';
import type { CheckoutPool } from './pool';
import { putBackTracked } from './put-back';
import { newBlobs } from './work-files';

interface CaptureOptions {
  message: string;
  keep?: (path: string) => boolean;
  /** No file has been written since the last capture, so git need not search again. */
  isAtRest?: boolean;
}

export interface Workspace {
  dir: string;
  commit: string;
  /** The folders outside `dir` that read-only git needs. */
  readable: string[];
  /** Makes the files exactly the commit plus these changes, uncommitted. Ignored files go too. */
  restore(...changes: ChangeId[]): Promise<void>;
  /** Stores how the files differ from the commit: tracked and untracked, but not ignored. */
  capture(options: CaptureOptions): Promise<Capture>;
  /** The files that are new or may have changed, and are not ignored. */
  changedFiles(): Promise<RawPath[]>;
  /** Puts back tracked files that were changed or deleted, and names them. Other files stay. */
  putBackTracked(): Promise<string[]>;
  /** Only a command can lock files, so without one they need no search for such. */
  release(options?: { ranNoCommand: boolean }): Promise<void>;
}

/** Once it is open, the workspace holds the lease until it is released. */
export async function openWorkspace(
  lease: CacheLease,
  revision: Revision,
  { pool, changes }: { pool: CheckoutPool; changes: Changes },
): Promise<Workspace> {
  const { cache } = lease;
  const head = await cache.replay.snapshot(revision);
  const submodules = await cache.submodules.get();
  const checkout = await pool.take(cache.base);
  const git = await checkout.reset({ cache, head, submodules }).catch(async (error: unknown) => {
    await checkout.remove();
    throw error;
  });

  const mutex = new Mutex();
  let isReleased = false;
  let lastFound: Map<RawPath, boolean> | undefined;
  const whileHeld = <T>(work: () => Promise<T>): Promise<T> =>
    mutex.runExclusive(() => {
      if (isReleased) throw new Error('This workspace was released, and may be in other hands.');
      return work();
    });

  return {
    dir: checkout.dir,
    commit: head.commit,
    readable: [
      checkout.viewDir,
      join(cache.dir, 'objects'),
      ...(submodules.folders.length > 0 ? [modulesDirOf(cache.dir)] : []),
    ],

    restore: (...drafts) =>
      whileHeld(async () => {
        lastFound = undefined;
        const restored = { base: revision.base, changes: [...revision.changes, ...drafts] };
        const { commit } = await cache.replay.snapshot(restored);
        await checkout.reset({ cache, head, submodules }, commit);
      }),

    capture: ({ message, keep = () => true, isAtRest = false }) =>
      whileHeld(async () => {
        await checkout.requireFolder();
        if (!isAtRest || !lastFound) lastFound = await changedPaths(git, checkout, head.commit);
        const { edits, dropped } = await findEdits(checkout.dir, lastFound, head, keep);
        return {
          id: await changes.add(message, edits, newBlobs(checkout.dir, edits)),
          paths: edits.map(({ path }) => displayPath(path)),
          dropped: dropped.map(displayPath),
        };
      }),

    changedFiles: () =>
      whileHeld(async () => {
        const changed = await changedPaths(git, checkout, head.commit);
        return [...changed.keys()].filter((path) => changed.get(path));
      }),

    putBackTracked: () =>
      whileHeld(async () => {
        await checkout.requireFolder();
        return (await putBackTracked(git, checkout.dir)).map(displayPath);
      }),

    release: (options) =>
      mutex.runExclusive(async () => {
        if (isReleased) return;
        isReleased = true;
        await Promise.all([pool.give(checkout, !options?.ranNoCommand), lease.release()]);
      }),
  };
}
