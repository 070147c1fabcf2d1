import { type ChangeId, listSome } from '@echelon/domain';

/** A person can put this right: the message names the cause and the fix. */
export class RepositoryError extends Error {
  override readonly name = 'RepositoryError';

  constructor(
    readonly field: 'repo' | 'ref',
    message: string,
  ) {
    super(message);
  }
}

const PATHS_NAMED = 10;

export class ChangeConflictError extends Error {
  override readonly name = 'ChangeConflictError';

  constructor(
    readonly change: ChangeId,
    readonly paths: string[],
  ) {
    super(
      `Change ${change} does not apply: it was made on another state of ` +
        `${listSome(paths, PATHS_NAMED)}.`,
    );
  }
}

export class GitError extends Error {
  override readonly name = 'GitError';

  constructor(
    command: string,
    /** What git said, or why it was stopped. */
    readonly reason: string,
  ) {
    super(`git ${command} failed: ${reason}`);
  }
}

/** For `catch`: a refusal by git becomes null, and any other fault goes on. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof GitError) return null;
  throw error;
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
