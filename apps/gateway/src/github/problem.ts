import { invalid } from '@echelon/domain';
import { RepositoryError } from '@echelon/workspace';
import { ProblemError, refusalError } from '../http/problems';
import { GitHubError } from './errors';

/** For `catch`: the fault of that field of the request, or with none, of the run's state. */
export function asProblem(field?: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof GitHubError || error instanceof RepositoryError)) throw error;
    const { message } = error;
    if ('passing' in error && error.passing) throw new ProblemError(502, `${message} Try again.`);
    throw field ? refusalError(invalid(field, message)) : new ProblemError(409, message);
  };
}
