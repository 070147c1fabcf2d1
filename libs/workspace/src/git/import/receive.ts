import { type PackOutline, UPLOAD_TIMEOUT_MS } from '@echelon/domain';
import type { Bases } from '../bases';
import { GitError, RepositoryError } from '../errors';
import { objectFormatOf, writeGitDir } from '../git-dir';
import { atMost, TooLargeError } from './size-limit';

export interface IncomingPack {
  chunks: AsyncIterable<Buffer>;
  /** As its sender says. Zero if they do not. */
  size: number;
}

/**
 * Stores an uploaded commit. Every later run on that commit will use it, so nothing is taken on trust:
 * git hashes each object, and the stored pack and its record are made afresh from what the id names.
 */
export async function receiveBase(
  bases: Bases,
  { commit, shallow, have }: PackOutline,
  { chunks, size }: IncomingPack,
  scratchDir: string,
): Promise<void> {
  if (size > bases.maxBytes) throw new TooLargeError(bases.maxBytes);
  const earlier = have === undefined ? { shallow: [] } : await bases.find(have);
  if (!earlier) throw unusable(`the gateway lacks ${have}, which it builds on`);

  const git = writeGitDir(scratchDir, {
    format: objectFormatOf(commit),
    shallow: [...shallow, ...earlier.shallow],
  });
  try {
    if (have) await git.bytes(['index-pack', '--stdin'], { input: bases.pack(have) });
    await git.bytes(['index-pack', '--stdin', '--fix-thin'], {
      input: atMost(bases.maxBytes, chunks),
      timeoutMs: UPLOAD_TIMEOUT_MS,
    });
    const type = await git.line(['cat-file', '-t', commit]);
    if (type !== 'commit') throw unusable(`${commit} is a ${type}, not a commit`);
  } catch (error) {
    throw error instanceof GitError ? unusable(error.reason) : error;
  }
  await bases.add(git, commit);
}

function unusable(reason: string): RepositoryError {
  return new RepositoryError(
    'repo',
    `The upload cannot be used: ${reason}. Send a git pack that holds the whole commit.`,
  );
}
