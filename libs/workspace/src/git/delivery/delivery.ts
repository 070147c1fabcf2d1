import { packOf } from '../bases';
import { isolatedGit } from '../environment';
import { GitError, nullIfRefused, RepositoryError } from '../errors';
import { objectFormatOf } from '../git-dir';
import { BRANCH_FOLDER, LocalRepository } from '../local-repository';
import type { ObjectCache } from '../object-cache';
import type { Roots } from '../roots';
import { placeBranch, type Tip } from './branch';

export interface Target {
  repo: string;
  branch: string;
  /** Checked again, since the repository may have changed while the run worked. */
  roots?: Roots;
}

/**
 * Adds a commit's objects to a local repository, and then sets a branch. A crash in between leaves
 * only unreachable objects, and a second call finds the branch that the first one set.
 */
export async function deliverCommit(cache: ObjectCache, tip: Tip, target: Target): Promise<string> {
  const { commit } = tip;
  await checkBranch(target.branch);
  const repository = await LocalRepository.find(target.repo, target.roots);
  // With no base to look for, a repository around the one that was removed must not stand in for it.
  if (cache.isMadeUp ? repository.place.isSubfolder : !(await repository.commitAt(cache.base))) {
    throw new RepositoryError(
      'repo',
      `${target.repo} no longer holds the history that the run started from (${cache.base}). ` +
        'Put the repository back, or fetch that commit into it, and try again.',
    );
  }

  try {
    return await placeBranch(repository, target.branch, tip, async () => {
      if (commit === cache.base && !cache.isMadeUp) return;
      await repository.git.bytes(['index-pack', '--stdin'], { input: newObjects(cache, commit) });
    });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      'repo',
      `Cannot write to ${repository.top}, so no branch was set. Check that it is not read-only ` +
        `and that its disk has room, and try again. Git said: ${error.reason}`,
    );
  }
}

/** The header is written here since `git bundle` would need a ref in the shared cache. */
export async function* bundleOf(
  cache: ObjectCache,
  commit: string,
  branch: string,
): AsyncGenerator<Buffer> {
  const format = objectFormatOf(commit);
  const header = [
    format === 'sha1' ? '# v2 git bundle' : `# v3 git bundle\n@object-format=${format}`,
    ...(cache.isMadeUp ? [] : [`-${cache.base} base`]),
    `${commit} refs/heads/${branch}`,
  ];
  yield Buffer.from(`${header.join('\n')}\n\n`);
  yield* newObjects(cache, commit);
}

export async function checkBranch(branch: string): Promise<void> {
  const isRefused =
    /^-|\0/.test(branch) ||
    branch === BRANCH_FOLDER ||
    !(await isolatedGit()
      .bytes(['check-ref-format', `refs/heads/${branch}`])
      .catch(nullIfRefused));
  if (isRefused) {
    throw new RepositoryError(
      'ref',
      `${JSON.stringify(branch)} cannot name the result's branch. Use a name such as ${BRANCH_FOLDER}/my-change.`,
    );
  }
}

function newObjects(cache: ObjectCache, commit: string): AsyncGenerator<Buffer> {
  return packOf(cache.git, cache.isMadeUp ? [commit] : [commit, `^${cache.base}`]);
}
