// What a run asks of a local repository before any money is spent on it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../../launch/launcher';
import { checkRoomFor } from '../delivery/branch';
import { RepositoryError } from '../errors';
import { BRANCH_FOLDER, LocalRepository } from '../local-repository';
import { foldersOf } from '../paths';
import type { Roots } from '../roots';
import { checkRef, unknownRef } from '../source';

export interface LocalStart {
  repository: LocalRepository;
  /** Null in a repository with no commits. */
  commit: string | null;
  /** Null on a detached HEAD. */
  currentBranch: string | null;
}

const ANY_RESULT = `${BRANCH_FOLDER}/…`;

/** Where in the git dir a delivery makes files. */
const WRITTEN = [
  'objects/pack/',
  `refs/heads/${BRANCH_FOLDER}/`,
  `logs/refs/heads/${BRANCH_FOLDER}/`,
  'reftable/',
];
const PRINT_FIRST_READ_ONLY = 'for f do test -w "$f" || { printf %s "$f"; break; }; done';

/** Refuses a repository that lacks the ref, or that could not take the result. Writes nothing. */
export async function findLocalStart(
  path: string,
  ref = 'HEAD',
  roots?: Roots,
): Promise<LocalStart> {
  checkRef(ref);
  const repository = await LocalRepository.find(path, roots);
  const [commit, currentBranch, branches, readOnly] = await Promise.all([
    repository.commitAt(ref),
    repository.currentBranch(),
    repository.branches(),
    readOnlyFolder(repository),
  ]);

  const isEmpty = branches.size === 0 && (ref === 'HEAD' || ref === currentBranch);
  if (commit === null && !isEmpty) throw unknownRef(ref, repository.top);
  checkRoomFor(ANY_RESULT, repository, branches);
  if (readOnly) {
    throw new RepositoryError(
      'repo',
      `${repository.top} cannot take the result's branch, since ${readOnly} is read-only. Make ` +
        'it writable, or run Echelon on a clone of it.',
    );
  }
  return { repository, commit, currentBranch };
}

/** A process answers this, since git may run as the repository's owner while Echelon is root. */
async function readOnlyFolder({ git, place }: LocalRepository): Promise<string | null> {
  // Git makes a missing folder, so it is the nearest one around it that counts.
  const folders = WRITTEN.flatMap(
    (path) =>
      foldersOf(path)
        .map((folder) => join(place.commonDir, folder))
        .findLast((folder) => existsSync(`${folder}/`)) ?? [],
  );
  const args = ['-c', PRINT_FIRST_READ_ONLY, 'sh', ...folders];
  return String(await outputOf({ name: '/bin/sh', args, env: {}, user: git.user })) || null;
}
