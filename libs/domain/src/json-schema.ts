import * as z from 'zod';

export interface ObjectSchema extends Record<string, unknown> {
  type: 'object';
}

const known = new WeakMap<z.ZodType, ObjectSchema>();

/** What a model is told that a tool takes. Every step asks, so each schema is converted once. */
export function toolInputOf(schema: z.ZodType): ObjectSchema {
  const cached = known.get(schema);
  if (cached) return cached;
  const { type, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  if (type !== 'object') throw new TypeError('The input of a tool must be an object.');
  delete rest.$schema;
  const converted = { type, ...rest };
  known.set(schema, converted);
  return converted;
}
