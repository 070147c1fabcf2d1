import type { Defect } from '@echelon/domain';
import { NewerSchemaError, SCHEMA_VERSION, schemaVersionOf, type Sql } from '@echelon/store';

/** The schema can change under a process that runs. It throws if the database does not answer. */
export async function checkSchema(sql: Sql): Promise<Defect | null> {
  const version = await schemaVersionOf(sql);
  if (version === SCHEMA_VERSION) return null;
  const message =
    version > SCHEMA_VERSION
      ? new NewerSchemaError(version).message
      : `The database's schema is version ${version}, and this build's is ${SCHEMA_VERSION}. ` +
        'Restart this process, which upgrades it.';
  return { check: 'schema', message };
}
