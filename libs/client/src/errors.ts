import type { Problem } from '@echelon/domain';

/** The gateway answered, and turned the request down. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** No gateway answered. Whether a request took effect is unknown. */
export class UnreachableError extends Error {
  constructor(
    readonly url: string,
    readonly reason: string,
  ) {
    super(`Cannot reach an Echelon gateway at ${url} (${reason}).`);
  }
}
