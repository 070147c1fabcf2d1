import { GitError, RepositoryError } from '../errors';
import type { LocalRepository } from '../local-repository';
import { foldersOf } from '../paths';
import { branchesInUse } from './worktrees';

const MAX_LOST_RACES = 20;

/** What git says when the branch is not as it was read, or is locked. */
const LOST_RACE = /exists|but expected|unable to resolve reference/;

/** A commit to deliver, and the one delivered before it if the run was reopened. */
export interface Tip {
  commit: string;
  onto?: string;
}

/**
 * Points a branch at the commit, and returns its name. The wanted branch moves only from `onto`, and
 * never under a worktree. Otherwise the first free name is made.
 */
export async function placeBranch(
  repository: LocalRepository,
  wanted: string,
  { commit, onto }: Tip,
  addObjects: () => Promise<void>,
): Promise<string> {
  const lost: string[] = [];
  for (;;) {
    const branches = await repository.branches();
    for (const [name, tip] of branches) {
      const isOurs = name.startsWith(wanted) && /^(-\d+)?$/.test(name.slice(wanted.length));
      if (isOurs && tip === commit) return name;
    }
    checkRoomFor(wanted, repository, branches);

    if (lost.length === 0) await addObjects();
    // Read last, since git has no lock that keeps a branch from being checked out meanwhile.
    const taken = new Set([...(await branchesInUse(repository)), ...lost]);
    for (const [name, tip] of branches) {
      if (name !== wanted || tip !== onto) taken.add(name);
      for (const folder of foldersOf(name)) taken.add(folder);
    }
    let name = wanted;
    for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}-${suffix}`;

    try {
      // Git refuses unless the branch still has the old value. An empty one means no branch.
      const old = branches.get(name) ?? '';
      await repository.git
        .withConfig([['core.filesRefLockTimeout', '1000']])
        .bytes(['update-ref', '--no-deref', '-m', 'Echelon', `refs/heads/${name}`, commit, old]);
      return name;
    } catch (error) {
      // Someone else was quicker, or a crash left a lock on the name. It is not ours to remove.
      const isTaken = error instanceof GitError && LOST_RACE.test(error.reason);
      if (!isTaken || lost.push(name) > MAX_LOST_RACES) throw error;
    }
  }
}

/** Git cannot hold both `a` and `a/b`. */
export function checkRoomFor(
  wanted: string,
  repository: LocalRepository,
  branches: Map<string, string>,
): void {
  const blocker = foldersOf(wanted).find((folder) => branches.has(folder));
  if (blocker) {
    throw new RepositoryError(
      'repo',
      `Git cannot create ${wanted} while ${repository.top} has a branch named "${blocker}". ` +
        `Rename it with "git branch -m ${blocker} ${blocker}-old", and try again.`,
    );
  }
}
