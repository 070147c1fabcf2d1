import {
  audit,
  auditedAs,
  type AuditFinding,
  type AuditInput,
  removedNames,
} from '@echelon/domain';
import { type FileTree, MODES } from './file-tree';
import type { Git } from './git';
import { grepCommit } from './grep';
import { displayPath } from './paths';
import type { Snapshot } from './replay';

interface BlobPair {
  path: string;
  before?: string;
  after?: string;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_TOTAL_BYTES = 16 * 1024 * 1024;

/** The trees are in memory, so git runs once for the contents, and once more if names were removed. */
export async function auditSnapshots(
  git: Git,
  from: Snapshot,
  to: Snapshot,
): Promise<AuditFinding[]> {
  const changed = changedBlobs(from.tree, to.tree);
  const blobsOf = ({ before, after }: BlobPair): string[] => [before ?? [], after ?? []].flat();
  const texts = await readBlobs(git, [...new Set(changed.flatMap(blobsOf))]);

  const { files, unread }: Required<Omit<AuditInput, 'mentions'>> = { files: [], unread: [] };
  for (const pair of changed) {
    const { path } = pair;
    const [before, after] = [pair.before, pair.after].map((blob) =>
      blob ? texts.get(blob) : null,
    );
    if (before !== undefined && after !== undefined) files.push({ path, before, after });
    else unread.push({ path, version: pair.after ?? '' });
  }
  const mentions = await grepCommit(git, to.commit, removedNames(files), { wholeWords: true });
  return audit({ files, unread, mentions });
}

/** Tests come first, so that they are the last to go unread. */
function changedBlobs(from: FileTree, to: FileTree): BlobPair[] {
  const changed: BlobPair[] = [];
  for (const raw of from.pathsApartFrom(to)) {
    const [before, after] = [from.get(raw), to.get(raw)].map((file) =>
      file?.mode === MODES.gitlink ? undefined : file?.blob,
    );
    if (before !== after) changed.push({ path: displayPath(raw), before, after });
  }
  return ['tests', 'source'].flatMap((kind) =>
    changed.filter(({ path }) => auditedAs(path) === kind),
  );
}

/** Leaves out each blob that is too large, and all that come after the total is reached. */
async function readBlobs(git: Git, blobs: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (blobs.length === 0) return texts;
  let rest: Buffer = Buffer.alloc(0);
  let skipBytes = 0;
  let totalBytes = 0;

  for await (const chunk of git.stream(['cat-file', '--batch'], {
    input: `${blobs.join('\n')}\n`,
  })) {
    rest = Buffer.concat([rest, chunk.subarray(skipBytes)]);
    skipBytes = Math.max(0, skipBytes - chunk.length);
    for (let start; (start = rest.indexOf('\n') + 1) > 0;) {
      const [blob = '', type, size] = rest.toString('latin1', 0, start - 1).split(' ');
      if (type !== 'blob') throw new Error(`Cannot audit the change: blob ${blob} is missing.`);
      const end = start + Number(size);
      if (end - start <= MAX_FILE_BYTES) {
        if (rest.length <= end) break;
        totalBytes += end - start;
        if (totalBytes > MAX_TOTAL_BYTES) return texts;
        texts.set(blob, rest.toString('utf8', start, end));
      }
      skipBytes = Math.max(0, end + 1 - rest.length);
      rest = rest.subarray(end + 1);
    }
  }
  return texts;
}
