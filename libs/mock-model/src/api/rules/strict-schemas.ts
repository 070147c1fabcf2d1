// The subset of JSON Schema that strict tools and structured outputs accept.
import { isRecord } from '../../hash';
import { reject } from '../errors';

type Schema = Record<string, unknown>;

const MAX_OPTIONAL_PROPERTIES = 24;
const MAX_UNION_PROPERTIES = 16;

const wordsOf = (list: string): Set<unknown> => new Set(list.split(' '));
const KEYWORDS = wordsOf(
  'type title description default enum const anyOf allOf $ref $defs definitions ' +
    'properties required additionalProperties items minItems pattern format',
);
const FORMATS = wordsOf('date-time time date duration email hostname uri ipv4 ipv6 uuid');

/** Takes each schema by its place in the request. The limits hold for all of them together. */
export function checkStrictSchemas(schemas: Map<string, unknown>): void {
  const reached = [...schemas].flatMap(([path, root]) => checkTree(root, path));
  const properties = reached.flatMap((schema) =>
    entriesOf(schema.properties).map(([name, property]) => ({
      optional: !listOf(schema.required).includes(name),
      union: isRecord(property) && ('anyOf' in property || listOf(property.type).length > 1),
    })),
  );

  if (properties.filter(({ optional }) => optional).length > MAX_OPTIONAL_PROPERTIES) {
    reject(`Strict schemas may have at most ${MAX_OPTIONAL_PROPERTIES} optional properties`);
  }
  if (properties.filter(({ union }) => union).length > MAX_UNION_PROPERTIES) {
    reject(`Strict schemas may have at most ${MAX_UNION_PROPERTIES} union-typed properties`);
  }
}

/** Returns every schema that the root reaches, each once. */
function checkTree(root: unknown, rootPath: string): Schema[] {
  const open = new Set<Schema>();
  const done = new Set<Schema>();

  const visit = (schema: unknown, path: string): void => {
    if (!isRecord(schema)) reject(`${path}: expected a schema, or a local $ref to one`);
    if (open.has(schema)) reject(`${path}: recursive schemas are not supported`);
    if (done.has(schema)) return;
    const problem = problemOf(schema);
    if (problem) reject(`${path}: ${problem}`);

    open.add(schema);
    if ('$ref' in schema) visit(resolve(root, schema.$ref), `${path}.$ref`);
    if ('items' in schema) visit(schema.items, `${path}.items`);
    for (const keyword of ['properties', 'anyOf', 'allOf', '$defs', 'definitions']) {
      for (const [key, inner] of entriesOf(schema[keyword])) {
        visit(inner, `${path}.${keyword}.${key}`);
      }
    }
    open.delete(schema);
    done.add(schema);
  };

  visit(root, rootPath);
  return [...done];
}

function problemOf(schema: Schema): string | undefined {
  const unsupported = Object.keys(schema).find((keyword) => !KEYWORDS.has(keyword));
  if (unsupported) return `keyword "${unsupported}" is not supported`;
  if ('anyOf' in schema && ('type' in schema || 'properties' in schema)) {
    return 'anyOf cannot stand beside type or properties';
  }
  if (listOf(schema.type).includes('object') && schema.additionalProperties !== false) {
    return 'additionalProperties must be false for every object';
  }
  if ([...listOf(schema.enum), schema.const].some((value) => value && typeof value === 'object')) {
    return 'enum and const values must be primitive';
  }
  if ('minItems' in schema && schema.minItems !== 0 && schema.minItems !== 1) {
    return 'minItems must be 0 or 1';
  }
  if ('format' in schema && !FORMATS.has(schema.format)) {
    return `format ${JSON.stringify(schema.format)} is not supported`;
  }
  if (typeof schema.pattern === 'string' && !isSimplePattern(schema.pattern)) {
    return 'pattern cannot use lookaround, backreferences or word boundaries';
  }
  return undefined;
}

function isSimplePattern(pattern: string): boolean {
  const withoutLiterals = pattern.replaceAll(/\\[\\(]/g, '_');
  return !/\(\?<?[=!]|\\[1-9bBk]/.test(withoutLiterals);
}

function resolve(root: unknown, ref: unknown): unknown {
  const [start, ...keys] = String(ref).split('/');
  if (start !== '#') return undefined;
  return keys.reduce((at, key) => entriesOf(at).find(([name]) => name === key)?.[1], root);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === 'object' && value !== null ? Object.entries(value) : [];
