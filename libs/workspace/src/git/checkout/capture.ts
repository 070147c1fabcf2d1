import { unlockFolder } from '../../folders';
import { errorCode } from '../errors';
import { type Edit, isSameVersion, MODES } from '../file-tree';
import { objectFormatOf } from '../git-dir';
import { displayPath, foldersOf, isRefusedByGit, type RawPath } from '../paths';
import type { Snapshot } from '../replay';
import { versionOnDisk } from './work-files';

/** How a checkout differs from its commit. What is kept always applies, and can be checked out. */
export async function findEdits(
  dir: string,
  changed: Map<RawPath, boolean>,
  head: Snapshot,
  keep: (path: string) => boolean,
): Promise<{ edits: Edit[]; dropped: RawPath[] }> {
  const format = objectFormatOf(head.commit);
  const read = (path: RawPath): Promise<Edit['new']> =>
    versionOnDisk(dir, path, format).catch(async (error: unknown) => {
      if (errorCode(error) !== 'EACCES') throw error;
      await unlockFolder(dir);
      return versionOnDisk(dir, path, format);
    });

  const wanted: Edit[] = [];
  const dropped: RawPath[] = [];
  for (const path of [...changed.keys()].sort()) {
    const old = head.tree.get(path);
    const isInSubmodule = foldersOf(`${path}/`).some(
      (at) => head.tree.get(at)?.mode === MODES.gitlink,
    );
    if (isInSubmodule || !keep(displayPath(path))) {
      dropped.push(path);
      continue;
    }
    const version = changed.get(path) ? await read(path) : null;
    if (isSameVersion(old, version)) continue;
    if (isRefusedByGit(path, version?.mode === MODES.symlink)) dropped.push(path);
    else wanted.push({ path, old, new: version });
  }

  // A file cannot come in if the deletion that made room for it was turned down.
  const misfits = new Set(head.tree.fork().apply(wanted));
  return {
    edits: wanted.filter((edit) => !misfits.has(edit)),
    dropped: [...dropped, ...[...misfits].map(({ path }) => path)].sort(),
  };
}
