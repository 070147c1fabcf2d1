import { ProblemError, UnreachableError } from '@echelon/client';
import { messageOf, type Problem } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from './exit';
import { Interrupted } from './signals';
import { tell } from './view/output';
import { plain } from './view/text';

const TOKEN_FIX =
  'The gateway did not accept the token. It may have been revoked. Run `echelon login URL` again, ' +
  'or set ECHELON_TOKEN to one that it takes, such as the file named "token" in its data folder.';

/** Tells the person why a command failed, and gives the exit code for it. */
export function reportFailure(error: unknown): ExitCode {
  if (error instanceof Interrupted) return EXIT.interrupted;
  const [message, code] = explain(error);
  tell(`error: ${plain(message)}`);
  return code;
}

/** Names the API's fields as the person typed them: as flags, unless `names` says otherwise. */
export function badFields(
  errors: NonNullable<Problem['errors']>,
  names: Record<string, string>,
): SetupError {
  const lines = errors.map(({ field, message }) => {
    const flag = `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return `${names[field] ?? flag}: ${message}`;
  });
  return new SetupError(lines.join('\n'));
}

/** For `catch`: does the same for the fields that a gateway has refused. */
export function asFlags(names: Record<string, string>): (error: unknown) => never {
  return (error) => {
    const errors = error instanceof ProblemError && error.problem.errors;
    throw errors ? badFields(errors, names) : error;
  };
}

export function explain(error: unknown): [string, ExitCode] {
  if (error instanceof SetupError) return [error.message, EXIT.badInput];
  if (error instanceof ProblemError) {
    const { status, detail } = error.problem;
    const isBadInput = status < 500 && status !== 429;
    return [status === 401 ? TOKEN_FIX : detail, isBadInput ? EXIT.badInput : EXIT.failed];
  }
  if (error instanceof UnreachableError) {
    return [`${error.message} Check that it is up, and try again.`, EXIT.failed];
  }
  return [messageOf(error), EXIT.failed];
}
