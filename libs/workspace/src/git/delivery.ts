import { packOf } from './bases';
import { isolatedGit } from './environment';
import { GitError, nullIfRefused, RepositoryError } from './errors';
import { objectFormatOf } from './git-dir';
import { BRANCH_FOLDER, LocalRepository } from './local-repository';
import type { ObjectCache } from './object-cache';
import { foldersOf } from './paths';

const MAX_LOST_RACES = 20;

/**
 * Adds a commit's objects to a local repository, and then a new branch. A crash in between leaves
 * only unreachable objects, and a second call finds the branch that the first one made.
 */
export async function deliverCommit(
  cache: ObjectCache,
  commit: string,
  target: { repo: string; branch: string },
): Promise<string> {
  await checkBranch(target.branch);
  const repository = await LocalRepository.find(target.repo);
  // With no base to look for, a repository around the one that was removed must not stand in for it.
  if (cache.isMadeUp ? repository.isSubfolder : !(await repository.commitAt(cache.base))) {
    throw new RepositoryError(
      'repo',
      `${target.repo} no longer holds the history that the run started from (${cache.base}). ` +
        'Put the repository back, or fetch that commit into it, and try again.',
    );
  }

  try {
    return await addBranch(repository, target.branch, commit, async () => {
      if (commit === cache.base && !cache.isMadeUp) return;
      await repository.git.bytes(['index-pack', '--stdin'], { input: newObjects(cache, commit) });
    });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      'repo',
      `Cannot write to ${repository.top}, so no branch was made. Check that it is not read-only ` +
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

async function addBranch(
  repository: LocalRepository,
  wanted: string,
  commit: string,
  addObjects: () => Promise<void>,
): Promise<string> {
  const lost: string[] = [];
  for (;;) {
    const branches = await repository.branches();
    for (const [name, tip] of branches) {
      const isOurs = name.startsWith(wanted) && /^(-\d+)?$/.test(name.slice(wanted.length));
      if (isOurs && tip === commit) return name;
    }
    const blocker = foldersOf(wanted).find((folder) => branches.has(folder));
    if (blocker) {
      throw new RepositoryError(
        'repo',
        `Git cannot create ${wanted} while ${repository.top} has a branch named "${blocker}". ` +
          `Rename it with "git branch -m ${blocker} ${blocker}-old", and try again.`,
      );
    }

    const names = [...branches.keys()];
    const taken = new Set([...names, ...names.flatMap(foldersOf), ...lost]);
    let name = wanted;
    for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}-${suffix}`;

    if (lost.length === 0) await addObjects();
    try {
      // The empty old value makes git refuse a branch that exists.
      await repository.git
        .withConfig([['core.filesRefLockTimeout', '1000']])
        .bytes(['update-ref', '--no-deref', '-m', 'Echelon', `refs/heads/${name}`, commit, '']);
      return name;
    } catch (error) {
      // Someone else was quicker, or a crash left a lock on the name. It is not ours to remove.
      const isTaken = error instanceof GitError && /exists/.test(error.reason);
      if (!isTaken || lost.push(name) > MAX_LOST_RACES) throw error;
    }
  }
}
