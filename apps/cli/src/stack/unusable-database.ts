import { messageOf } from '@echelon/domain';
import { type Settings, SetupError } from '@echelon/settings';

/** Words a failure to connect, with its cause and its fix. */
export function unusableDatabase({ databaseUrl }: Settings, error: unknown): SetupError {
  // A name with several addresses fails once for each, and the whole has no message.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const fix = databaseUrl === null ? '' : ' Start it, or fix or unset DATABASE_URL.';
  return new SetupError(`Cannot use the database: ${cause}.${fix}`, { cause: error });
}
